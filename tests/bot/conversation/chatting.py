"""People who talk to a conversation, with Telegram's limits checked on every reply."""

import io
from dataclasses import dataclass, replace

from PIL import Image

from bot.conversation.actions import MAX_DATA_BYTES, parse
from bot.conversation.drawing import illustrated
from bot.conversation.messages import Message
from bot.conversation.router import Conversation
from bot.conversation.services import Services
from bot.people.access import Sender
from bot.texts import LANGUAGES, say
from core.store.credits import CREDITS_FILE
from tests.conftest import OWNER

GUEST, OTHER, STRANGER, GROUP = 2002, 2003, 3003, -500
CAPTION_LIMIT, TEXT_LIMIT, TOAST_LIMIT = 1024, 4096, 200


class Bot:
    def __init__(self, settings, shared):
        self.shared = shared
        self.restart(settings)

    def restart(self, settings=None, **changes):
        self.settings = (settings or self.settings).model_copy(update=changes)
        self.services = Services.open(self.settings)
        self.services.access.link = "https://t.me/moodbot"
        self.app = self.services.app
        self.database = self.app.library.database
        self.conversation = Conversation(self.services)

    def person(self, id=OWNER, *, group=None, **sender):
        return Person(self, Sender(id, f"Person {id}", **sender), group)

    def invitation(self, folders="shared"):
        return text_of(self.person().say(f"/invite {folders}")).split("?start=")[1].split()[0]

    def guest(self, id=GUEST, folders="shared"):
        guest = self.person(id)
        guest.say(f"/start {self.invitation(folders)}")
        return guest

    def admit_group(self):
        self.person(group=GROUP).say(f"/start {self.invitation()}")

    def add_folder(self, path, files):
        path.mkdir(exist_ok=True)
        for name, data in files.items():
            (path / name).write_bytes(data)
        self.app.indexer.index(self.app.library.folders.add(path))

    def pictures_in(self, path):
        view = self.app.index.view([self.app.library.folders.find(path).id])
        return set(map(self.app.library.hash_of, view.rows))

    def votes(self):
        return self.database.execute("SELECT person, hash, query, value FROM votes").fetchall()


@dataclass
class Person:
    bot: Bot
    sender: Sender
    group: int | None

    def say(self, text="", *, photos=(), to=None):
        """`to` is the reply whose first post this answers."""
        replied = tuple(parse(button.data) for button in buttons(to) if button.data) if to else ()
        overheard = bool(self.group and to and not text.startswith("/"))
        return self._send(text=text, pictures=tuple(photos), replied=replied, overheard=overheard)

    def press(self, reply, label):
        return self.send_button(button(reply, label).data)

    def vote(self, reply, number, value=1):
        return self.send_button(reply.posts[0].choices[number - 1][1 if value > 0 else 2].data)

    def send_button(self, data):
        return self._send(action=parse(data))

    def everything(self, text="calm", **options):
        """The pictures on all the pages of a search."""
        reply, found = self.say(text, **options), []
        while page := shown(reply):
            found += page
            reply = self.say("more")
        return found

    def _send(self, **fields):
        message = Message(self.sender, self.sender.id, **fields)
        if self.group:
            message = replace(message, chat=self.group, group_name="RatedHome")
        reply = illustrated(self.bot.conversation.respond(message), self.bot.app.gallery)
        self._check(reply)
        return reply

    def _check(self, reply):
        assert len(reply.toast) <= TOAST_LIMIT
        words = [reply.toast]
        for post in reply.posts:
            assert post.text or post.attachment
            assert len(post.text) <= (CAPTION_LIMIT if post.attachment else TEXT_LIMIT)
            words += [post.text, post.attachment.name if post.attachment else ""]
            for button in sum((*post.choices, *post.buttons), ()):
                assert len(button.data.encode()) <= MAX_DATA_BYTES
                words += [button.label, button.data]
        paths = (self.bot.settings.home.parent, self.bot.shared.parent, CREDITS_FILE)
        rights = self.bot.services.access.rights(self.sender, self.group)
        if not (rights and (rights.folders is None or rights.with_facts)):
            paths += ("private-",)
        assert not [path for path in paths if str(path) in " ".join(words)]
        assert not any(say(language, "chat.failed") in words for language in LANGUAGES)


def buttons(reply):
    post = reply.posts[0]
    return sum((*post.choices, *post.buttons), ())


def labels(reply):
    return [button.label for button in buttons(reply)]


def button(reply, label):
    return next(button for button in buttons(reply) if label in button.label)


def shown(reply):
    """The hashes of the numbered results."""
    return [row[0].data.rpartition(":")[2] for post in reply.posts for row in post.choices]


def text_of(reply):
    return reply.toast or reply.posts[0].text


def says(reply, key, language="en", **values):
    """Whether the reply is that line and nothing else."""
    plain = not any(post.attachment for post in reply.posts)
    return plain and text_of(reply) == say(language, key, **values)


def image_of(reply):
    return Image.open(io.BytesIO(reply.posts[0].attachment.data))
