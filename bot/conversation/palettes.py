"""Palettes for a mood, and their exports."""

import struct
from collections.abc import Sequence

from bot.conversation import actions
from bot.conversation.messages import Attachment, Button, ButtonRow, Post, Reply, Swatches
from bot.conversation.turn import Caller, Turn
from bot.people.history import Search, step
from bot.texts import wording
from core.imaging.palette import Palette, Swatch
from core.palettes.export import FORMATS, SUFFIXES, export
from lexicon.query import Query

SEVERAL = 5
MAX_NAME_LENGTH = 60


def hex_codes(palette: Palette) -> str:
    return " ".join(swatch.hex for swatch in palette)


def post(turn: Turn, token: str, query: Query, palettes: Sequence[Palette]) -> Post:
    """Shows a search's palettes: one with a button for more, or several to export."""
    buttons: tuple[ButtonRow, ...]
    if len(palettes) > 1:
        copies = tuple(
            Button(turn.say("palette.copy_one", number=number), copy=hex_codes(palette))
            for number, palette in enumerate(palettes, 1)
        )
        exports = tuple(Button(f.upper(), actions.ExportPalettes(token, f)) for f in FORMATS)
        buttons = copies, exports
    else:
        more = turn.button("palette.more", actions.ShowPalettes(token))
        buttons = ((copy_button(turn, palettes[0]), more),)
    figure = Swatches(title=wording.headline(query, turn.language), palettes=tuple(palettes))
    return Post("\n".join(map(hex_codes, palettes)), figure, buttons=buttons)


def copy_button(caller: Caller, palette: Palette) -> Button:
    return Button(caller.say("palette.copy"), copy=hex_codes(palette))


def own_export_buttons(palette: Palette) -> ButtonRow:
    """A button for each format, to export a picture's palette."""
    packed = b"".join(bytes([*swatch.rgb, round(swatch.share * 255)]) for swatch in palette)
    return tuple(Button(f.upper(), actions.ExportSwatches(packed.hex(), f)) for f in FORMATS)


def export_own(turn: Turn, action: actions.ExportSwatches) -> Reply:
    """Exports a picture's palette."""
    rows = struct.iter_unpack("4B", bytes.fromhex(action.packed))
    palette = tuple(Swatch((red, green, blue), share / 255) for red, green, blue, share in rows)
    return _exported(turn, [palette], action.format, "picture")


def for_text(turn: Turn, text: str) -> Reply:
    """Shows palettes for the words or, given none, for the current search."""
    search = Search((step(text),), previous=turn.last_token()) if text else turn.current_search()
    if search is None:
        raise turn.refusal("palette.needs_mood")
    query, palettes = _of_search(turn, search)
    token = search.token or turn.remember(search)
    return Reply.of(post(turn, token, query, palettes), query=query)


def show_several(turn: Turn, action: actions.ShowPalettes) -> Reply:
    """Shows several palettes for a search."""
    query, palettes = _of_search(turn, turn.search(action.token))
    return Reply.of(post(turn, action.token, query, palettes), query=query)


def export_of_search(turn: Turn, action: actions.ExportPalettes) -> Reply:
    """Exports the several palettes of a search."""
    query, palettes = _of_search(turn, turn.search(action.token))
    return _exported(turn, palettes, action.format, wording.headline(query, turn.language))


def _exported(turn: Turn, palettes: Sequence[Palette], format: str, name: str) -> Reply:
    if format not in FORMATS:
        raise turn.refusal("chat.expired")
    data = export(palettes, format, wording.shortened(name, MAX_NAME_LENGTH))
    return Reply.of(Post(attachment=Attachment(data, f"palette{SUFFIXES[format]}")))


def _of_search(turn: Turn, search: Search) -> tuple[Query, list[Palette]]:
    query = turn.app.words.read_steps(search.steps or (search.implied,))
    palettes = turn.app.searcher.palettes(query, SEVERAL)
    if not palettes:
        raise turn.refusal("palette.needs_mood")
    return query, palettes
