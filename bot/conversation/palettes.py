"""Palettes for a mood, and their exports."""

import re
import struct
from collections.abc import Sequence

from bot.conversation.messages import Attachment, Button, ButtonRow, Post, Reply
from bot.conversation.turn import Turn
from bot.people.history import Search, step
from bot.texts import wording
from core.imaging.palette import Palette, Swatch
from core.palettes.export import FORMATS, SUFFIXES, export
from core.palettes.suggest import suggest_palettes
from core.render import draw_palettes, encode_png
from lexicon.query import Query

SEVERAL = 5
MAX_NAME_LENGTH = 60


def suggested(turn: Turn, query: Query, count: int) -> list[Palette]:
    return suggest_palettes(query, turn.app.words.lexicon, count)


def hex_codes(palette: Palette) -> str:
    return " ".join(swatch.hex for swatch in palette)


def post(turn: Turn, token: str, query: Query, palettes: Sequence[Palette]) -> Post:
    several = len(palettes) > 1
    numbers = [str(number) for number in range(1, len(palettes) + 1)] if several else []
    image = draw_palettes(wording.headline(query, turn.language), palettes, labels=numbers)
    buttons: tuple[ButtonRow, ...]
    if several:
        copies = tuple(
            Button(turn.say("palette.copy_one", number=number), copy=hex_codes(palette))
            for number, palette in zip(numbers, palettes, strict=True)
        )
        buttons = copies, _export_buttons(turn, "export", token)
    else:
        more = turn.button(turn.say("palette.more"), "palettes", token)
        buttons = ((copy_button(turn, palettes[0]), more),)
    lines = "\n".join(map(hex_codes, palettes))
    return Post(lines, Attachment(encode_png(image), "palette.png"), buttons=buttons)


def copy_button(turn: Turn, palette: Palette) -> Button:
    return Button(turn.say("palette.copy"), copy=hex_codes(palette))


def _export_buttons(turn: Turn, action: str, source: str) -> ButtonRow:
    return tuple(turn.button(format.upper(), action, source, format) for format in FORMATS)


def own_export_buttons(turn: Turn, palette: Palette) -> ButtonRow:
    """The buttons hold the palette itself, since a sent photo is not kept."""
    packed = b"".join(bytes([*swatch.rgb, round(swatch.share * 255)]) for swatch in palette)
    return _export_buttons(turn, "swatches", packed.hex())


def export_own(turn: Turn, packed: str, format: str) -> Reply:
    if not re.fullmatch("(?:[0-9a-f]{8})+", packed):
        raise turn.refusal("chat.expired")
    rows = struct.iter_unpack("4B", bytes.fromhex(packed))
    palette = tuple(Swatch((red, green, blue), share / 255) for red, green, blue, share in rows)
    return _exported(turn, [palette], format, "picture")


def for_text(turn: Turn, text: str) -> Reply:
    """Given no text, for the search in hand."""
    search = Search((step(text),), previous=turn.last_token()) if text else turn.search_in_hand()
    if search is None:
        raise turn.refusal("palette.needs_mood")
    query, palettes = _of_search(turn, search)
    token = search.token or turn.services.history.add(search, turn.person, turn.message.chat)
    return Reply.of(post(turn, token, query, palettes))


def show_several(turn: Turn, token: str) -> Reply:
    query, palettes = _of_search(turn, turn.search(token))
    return Reply.of(post(turn, token, query, palettes))


def export_of_search(turn: Turn, token: str, format: str) -> Reply:
    query, palettes = _of_search(turn, turn.search(token))
    return _exported(turn, palettes, format, wording.headline(query, turn.language))


def _exported(turn: Turn, palettes: Sequence[Palette], format: str, name: str) -> Reply:
    if format not in FORMATS:
        raise turn.refusal("chat.expired")
    data = export(palettes, format, wording.shortened(name, MAX_NAME_LENGTH))
    return Reply.of(Post(attachment=Attachment(data, f"palette{SUFFIXES[format]}", download=True)))


def _of_search(turn: Turn, search: Search) -> tuple[Query, list[Palette]]:
    query = turn.app.words.read_steps(search.steps or (search.implied,))
    palettes = turn.app.palettes(query, turn.rights.folders, SEVERAL)
    if not palettes:
        raise turn.refusal("palette.needs_mood")
    return query, palettes
