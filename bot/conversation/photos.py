"""Photos that people send. They are analysed in memory, and only their features are kept."""

import math
import re
import threading
from collections.abc import Sequence
from dataclasses import replace

from PIL import Image, ImageOps

from bot.conversation import pages, palettes, searching
from bot.conversation.followups import FollowUp, Move, adjusts, follow_up
from bot.conversation.messages import MAX_PICTURES, Attachment, Post, Reply
from bot.conversation.turn import Turn
from bot.people.history import Search
from bot.texts import wording
from core.app import LARGE_SIZE
from core.imaging.decoding import PictureError, decode_untrusted, flatten
from core.imaging.palette import design_palette
from core.ranking.likeness.examples import Examples
from core.render import draw_card, encode_jpeg
from lexicon.query import Via
from lexicon.script import normalise

COLLAGE_WIDTH, COLLAGE_HEIGHT = 1260, 840
_LOOKING = threading.Semaphore(2)
"""Bounds the decoded albums in memory: one message is analysed while the next is decoded."""
_ASKS_FOR_PROFILE = re.compile(
    r"^(?:what(?! about)|how(?! about)|which)\b|\b(?:analy[sz]e|describe|profile)\b"
    r"|分析|看看这|什么(?:感觉|情绪|氛围|颜色|配色)|怎么样|如何",
    re.ASCII,
)
_TELLS_OF_THE_PHOTO = re.compile(r"\b(?:my|our|took|taken|this is)\b|这是|我们?的|拍", re.ASCII)


def on_photos(turn: Turn, caption: str) -> Reply:
    """A caption that means something asks for look-alikes at once."""
    with _LOOKING:
        examples, image, notes = _looked_at(turn)
    search = Search(sent=examples.to_bytes(turn.app.analyser.model), previous=turn.last_token())
    if move := _asked_for(turn, caption):
        reply = pages.show(turn, searching.steered(turn, search, move))
        first = replace(reply.posts[0], text="\n".join([*notes, reply.posts[0].text]))
        return Reply.of(first, *reply.posts[1:])

    words = turn.app.mood_words(examples.pictures, turn.language)
    token = turn.services.history.add(
        replace(search, implied=words[0]), turn.person, turn.message.chat
    )
    palette, mood = design_palette(image), examples.pictures.moods.mean(axis=0)
    card = draw_card(flatten(image), palette, mood, words=words, axes=wording.axes(turn.language))
    feeling = turn.say(
        "photo.feels" if len(examples.pictures) == 1 else "photo.album_feels",
        words=wording.listed(words, turn.language),
    )
    offer = turn.button(turn.say("photo.find_alike"), "alike", token, "")
    buttons = (
        (offer, palettes.copy_button(turn, palette)),
        pages.aspect_buttons(turn, token),
        palettes.own_export_buttons(turn, palette),
    )
    text = "\n".join([*notes, feeling, palettes.hex_codes(palette)])
    return Reply.of(Post(text, Attachment(encode_jpeg(card), "profile.jpg"), buttons=buttons))


def analyse(turn: Turn, caption: str) -> Reply:
    if not turn.message.pictures:
        raise turn.refusal("photo.which_in_group" if turn.in_group else "photo.which")
    return on_photos(turn, caption)


def _asked_for(turn: Turn, caption: str) -> FollowUp | None:
    """The look-alikes that a caption asks for. "My holiday last year" asks for none."""
    if asked := follow_up(caption, turn.app.words.read):
        return asked if asked.move is Move.LIKE else None
    query, text = turn.app.words.read(caption), normalise(caption)
    if not query.terms or _ASKS_FOR_PROFILE.search(text):
        return None
    steers = adjusts(query) or any(term.via in (Via.LEXICON, Via.COLOUR) for term in query.terms)
    if not steers and _TELLS_OF_THE_PHOTO.search(text):
        return None
    return FollowUp(Move.LIKE, rest=caption)


def _looked_at(turn: Turn) -> tuple[Examples, Image.Image, list[str]]:
    """The photos' features, one picture that shows them all, and any notes."""
    images, notes = _decoded(turn)
    image = images[0] if len(images) == 1 else _collage(images)
    return turn.app.matcher.of_images(images), image, notes


def _decoded(turn: Turn) -> tuple[list[Image.Image], list[str]]:
    """The pictures that can be read, and a line about those that cannot."""
    if len(turn.message.pictures) > MAX_PICTURES:
        raise turn.refusal("photo.too_many", limit=MAX_PICTURES)
    images, problems = [], []
    size = LARGE_SIZE if len(turn.message.pictures) <= 2 else COLLAGE_HEIGHT
    for data in turn.message.pictures:
        try:
            images.append(decode_untrusted(data, size))
        except PictureError as error:
            problems.append(f"photo.{error.reason}")
    if not images:
        raise turn.refusal(problems[0])
    if not problems:
        return images, []
    return images, [turn.say("photo.left_out", count=len(problems), reason=turn.say(problems[0]))]


def _collage(images: Sequence[Image.Image]) -> Image.Image:
    rows = round(math.sqrt(len(images)))
    height = COLLAGE_HEIGHT // rows
    collage = Image.new("RGB", (COLLAGE_WIDTH, rows * height))
    for row in range(rows):
        members = images[row::rows]
        cell = math.ceil(COLLAGE_WIDTH / len(members))
        for column, image in enumerate(members):
            tile = ImageOps.fit(flatten(image), (cell, height))
            collage.paste(tile, (column * cell, row * height))
    return collage
