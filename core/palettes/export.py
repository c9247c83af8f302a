"""Palettes as files for design tools."""

import json
import re
import struct
from collections.abc import Sequence

from core.imaging.palette import Palette
from lexicon.errors import Problem

FORMATS = ("hex", "css", "json", "ase")
SUFFIXES = {"hex": ".txt", "css": ".css", "json": ".json", "ase": ".ase"}

_MAX_NAME = 100
_ASE_GROUP_START, _ASE_GROUP_END, _ASE_COLOUR = 0xC001, 0xC002, 0x0001
_ASE_PROCESS_COLOUR = 2


def export(palettes: Sequence[Palette], format: str, name: str) -> bytes:
    """`name` is any text; it is put on one line, cut to 100 characters and escaped."""
    printable = "".join(character if character.isprintable() else " " for character in name)
    name = " ".join(printable.split())[:_MAX_NAME] or "palette"
    match format:
        case "hex":
            return _hex(palettes).encode()
        case "css":
            return _css(palettes, name).encode()
        case "json":
            return _json(palettes, name).encode()
        case "ase":
            return _ase(palettes, name)
    raise Problem("palette_format", known=FORMATS, given=format[:20])


def _titles(palettes: Sequence[Palette], name: str) -> list[tuple[str, Palette]]:
    if len(palettes) == 1:
        return [(name, palettes[0])]
    return [(f"{name} {number}", palette) for number, palette in enumerate(palettes, 1)]


def _hex(palettes: Sequence[Palette]) -> str:
    return "".join(" ".join(swatch.hex for swatch in palette) + "\n" for palette in palettes)


def _css(palettes: Sequence[Palette], name: str) -> str:
    lines = []
    for title, palette in _titles(palettes, "-".join(re.findall(r"\w+", name)) or "palette"):
        prefix = title.lower().replace(" ", "-")
        lines += [
            f"  --{prefix}-{number}: {swatch.hex}; /* {swatch.share:.0%} */\n"
            for number, swatch in enumerate(palette, 1)
        ]
    return ":root {\n" + "".join(lines) + "}\n"


def _json(palettes: Sequence[Palette], name: str) -> str:
    colours = [
        [{"hex": swatch.hex, "share": round(swatch.share, 4)} for swatch in palette]
        for palette in palettes
    ]
    return json.dumps({"name": name, "palettes": colours}, ensure_ascii=False, indent=2) + "\n"


def _ase(palettes: Sequence[Palette], name: str) -> bytes:
    """Adobe Swatch Exchange 1.0, with a group for each palette."""
    blocks = []
    for title, palette in _titles(palettes, name):
        blocks.append(_ase_block(_ASE_GROUP_START, _ase_text(title)))
        for swatch in palette:
            levels = (level / 255 for level in swatch.rgb)
            colour = struct.pack(">4s3fH", b"RGB ", *levels, _ASE_PROCESS_COLOUR)
            blocks.append(_ase_block(_ASE_COLOUR, _ase_text(swatch.hex) + colour))
        blocks.append(_ase_block(_ASE_GROUP_END, b""))
    return struct.pack(">4sHHI", b"ASEF", 1, 0, len(blocks)) + b"".join(blocks)


def _ase_block(kind: int, body: bytes) -> bytes:
    return struct.pack(">HI", kind, len(body)) + body


def _ase_text(text: str) -> bytes:
    encoded = (text + "\0").encode("utf-16-be")
    return struct.pack(">H", len(encoded) // 2) + encoded
