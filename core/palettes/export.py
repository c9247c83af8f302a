"""Palettes as files for design tools."""

import io
import json
import re
import struct
import zlib
from collections.abc import Sequence
from colorsys import rgb_to_hsv
from zipfile import ZipFile, ZipInfo

from core.imaging.palette import Palette
from core.palettes.names import colour_names
from core.palettes.usage import roles
from lexicon.errors import Problem
from lexicon.query import Language

SUFFIXES = {
    "hex": ".txt",
    "css": ".css",
    "json": ".json",
    "ase": ".ase",
    "tokens": ".tokens.json",
    "gpl": ".gpl",
    "swatches": ".swatches",
}
FORMATS = tuple(SUFFIXES)
BINARY_FORMATS = ("ase", "swatches")

_MAX_NAME = 100
_MAX_SHORT_NAME = 40
_PROCREATE_SWATCHES = 30
_ASE_GROUP_START, _ASE_GROUP_END, _ASE_COLOUR = 0xC001, 0xC002, 0x0001
_ASE_PROCESS_COLOUR = 2


def export(palettes: Sequence[Palette], format: str, name: str, language: Language = "en") -> bytes:
    """`name` is any text; it is put on one line, cut to 100 characters and escaped."""
    name = _one_line(name)[:_MAX_NAME] or "palette"
    match format:
        case "hex":
            return _hex(palettes).encode()
        case "css":
            return _css(palettes, name).encode()
        case "json":
            return _json(palettes, name, language).encode()
        case "ase":
            return _ase(palettes, name)
        case "tokens":
            return _tokens(palettes, name, language).encode()
        case "gpl":
            return _gpl(palettes, name, language).encode()
        case "swatches":
            return _procreate(palettes, name)
    raise Problem("palette_format", known=FORMATS, given=format[:20])


def distinct_name(palettes: Sequence[Palette], words: str = "", language: Language = "en") -> str:
    """The words, or else the two main colours, and a code that differs between palettes."""
    words = _one_line(words)[:_MAX_SHORT_NAME] or " ".join(colour_names(palettes[0], language)[:2])
    return f"{words.strip()} {zlib.crc32(_hex(palettes).encode()) >> 8:06x}"


def file_name(name: str, format: str) -> str:
    return _slug(name) + SUFFIXES[format]


def describe(palette: Palette, language: Language) -> list[dict[str, str | float]]:
    """Each colour's hex code, share, name and role."""
    details = zip(palette, colour_names(palette, language), roles(palette), strict=True)
    return [
        {"hex": swatch.hex, "share": round(swatch.share, 4), "name": name, "role": role}
        for swatch, name, role in details
    ]


def _one_line(text: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def _slug(name: str) -> str:
    return "-".join(re.findall(r"\w+", name.lower())) or "palette"


def _titles(palettes: Sequence[Palette], name: str) -> list[tuple[str, Palette]]:
    if len(palettes) == 1:
        return [(name, palettes[0])]
    return [(f"{name} {number}", palette) for number, palette in enumerate(palettes, 1)]


def _hex(palettes: Sequence[Palette]) -> str:
    return "".join(" ".join(swatch.hex for swatch in palette) + "\n" for palette in palettes)


def _css(palettes: Sequence[Palette], name: str) -> str:
    lines = []
    for title, palette in _titles(palettes, _slug(name)):
        prefix = _slug(title)
        lines += [
            f"  --{prefix}-{number}: {swatch.hex}; /* {swatch.share:.0%} */\n"
            for number, swatch in enumerate(palette, 1)
        ]
    return ":root {\n" + "".join(lines) + "}\n"


def _json(palettes: Sequence[Palette], name: str, language: Language) -> str:
    colours = [describe(palette, language) for palette in palettes]
    return json.dumps({"name": name, "palettes": colours}, ensure_ascii=False, indent=2) + "\n"


def _tokens(palettes: Sequence[Palette], name: str, language: Language) -> str:
    """Design tokens in the DTCG format of 2025.10: a group for each palette, named by role."""
    groups = {}
    for title, palette in _titles(palettes, _slug(name)):
        group: dict[str, object] = {"$type": "color"}
        accents = 0
        for swatch, colour in zip(palette, describe(palette, language), strict=True):
            accents += colour["role"] == "accent"
            key = f"accent-{accents}" if colour["role"] == "accent" else str(colour["role"])
            components = [round(level / 255, 4) for level in swatch.rgb]
            group[key] = {
                "$value": {"colorSpace": "srgb", "components": components, "hex": swatch.hex},
                "$description": f"{colour['name']}, {swatch.share:.0%}",
            }
        groups[_slug(title)] = group
    return json.dumps(groups, ensure_ascii=False, indent=2) + "\n"


def _gpl(palettes: Sequence[Palette], name: str, language: Language) -> str:
    """A GIMP palette, which Krita and Inkscape read too, with a row for each of ours."""
    lines = ["GIMP Palette", f"Name: {name}", f"Columns: {max(map(len, palettes), default=0)}", "#"]
    for palette in palettes:
        for swatch, colour in zip(palette, colour_names(palette, language), strict=True):
            lines.append("{:3} {:3} {:3}\t{}".format(*swatch.rgb, colour))
    return "\n".join(lines) + "\n"


def _procreate(palettes: Sequence[Palette], name: str) -> bytes:
    """A zip file that holds the colours as JSON, in HSB."""
    colours = [rgb_to_hsv(*(level / 255 for level in s.rgb)) for one in palettes for s in one]
    if len(colours) > _PROCREATE_SWATCHES:
        raise Problem("palette_too_long", limit=_PROCREATE_SWATCHES, given=len(colours))
    swatches = [
        {"hue": hue, "saturation": saturation, "brightness": value, "alpha": 1, "colorSpace": 0}
        for hue, saturation, value in colours
    ]
    file = io.BytesIO()
    with ZipFile(file, "w") as archive:
        entry = ZipInfo("Swatches.json")
        entry.external_attr = 0o644 << 16
        archive.writestr(entry, json.dumps([{"name": name, "swatches": swatches}]))
    return file.getvalue()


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
