"""A colour-engine home whose pictures run from dark to light, so that ratings have a truth."""

import colorsys

import numpy as np
from PIL import Image

from bot.conversation.actions import parse
from bot.conversation.messages import Message
from bot.conversation.router import Conversation
from bot.conversation.services import Services
from bot.people.access import Sender
from bot.settings import Settings
from core.learning.emotion.exchange import Options, import_ratings
from core.learning.emotion.pairs import Pair

OWNER, EDITOR, GUEST = 1, 2, 3
PICTURES, SHARED = 36, 24


class RatedHome:
    def __init__(self, root):
        self.root = root
        self.settings = Settings(home=root / "home", engine="colour", owners=(OWNER,))
        self.services = Services.open(self.settings)
        self.app, self.conversation = self.services.app, Conversation(self.services)
        self.lightness = {}
        random = np.random.default_rng(0)
        for number, lightness in enumerate(random.permutation(np.linspace(0.1, 0.9, PICTURES))):
            path = root / ("shared" if number < SHARED else "private") / f"p{number}.png"
            path.parent.mkdir(exist_ok=True)
            colour = np.multiply(colorsys.hls_to_rgb(random.random(), lightness, 0.3), 255)
            pixels = (colour + random.normal(0, 12, (8, 8, 1))).clip(0, 255).astype(np.uint8)
            Image.fromarray(pixels).resize((128, 96), Image.Resampling.NEAREST).save(path)
            self.lightness[path.name] = float(lightness)
        shared, _ = (self.index(root / name) for name in ("shared", "private"))
        ids = {self.name(row): int(row) for row in self.app.index.view().rows}
        self.ids = {name: ids[name] for name in self.lightness}
        access = self.services.access
        for person in (EDITOR, GUEST):
            access.accept(access.invite([shared]), person, f"person {person}")
        access.grant(EDITOR, "editor", True)

    def index(self, path):
        folder = self.app.library.folders.add(path)
        self.app.indexer.index(folder, lambda *_: None)
        return folder

    def name(self, picture):
        return self.app.library.path(picture).name

    def digest(self, name):
        return self.app.library.hash_of(self.ids[name])

    def truth(self, name):
        return 1 + int(self.lightness[name] * 5)

    def truth_of(self, digest):
        return self.truth(self.name(self.app.library.ids([digest])[digest]))

    def pair(self, text):
        return self.app.ratings.pairs.add(Pair.parse(text), self.app.words.reader)

    def teach(self, person, pair, judge=None, count=PICTURES):
        for name in list(self.ids)[:count]:
            value = (judge or self.truth)(name)
            self.app.ratings.rate(person, self.digest(name), pair, value, owner=person == OWNER)

    def load(self, text, name="sheet.csv", **options):
        path = self.root / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
        app = self.app
        return import_ratings(path, app.library, app.ratings, app.words.reader, Options(**options))

    def signals(self, text, person=OWNER):
        query = self.app.words.read(text)
        return self.app.rating_models.signals(query, self.app.index.view(), person)

    def found_lightness(self, text, person=OWNER):
        """The mean over the first six results."""
        page = self.app.ranker.page(self.app.words.read(text), self.app.index.view(), person, 6)
        return np.mean([self.lightness[self.name(result.id)] for result in page.results])

    def say(self, person, text="", *, button="", replied=(), **fields):
        chat, action = -5 if "group_name" in fields else person, parse(button) if button else None
        sender, replied = Sender(person, language="en"), tuple(map(parse, replied))
        return self.conversation.respond(Message(sender, chat, text, (), action, replied, **fields))

    def press(self, person, reply, label):
        return self.say(person, button=buttons(reply)[label])


def buttons(reply):
    return {b.label: b.data for post in reply.posts for row in post.buttons for b in row}
