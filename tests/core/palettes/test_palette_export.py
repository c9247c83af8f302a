import io
import json
import re
import struct
from colorsys import hsv_to_rgb
from zipfile import ZipFile

import pytest
from coloraide import Color
from PIL.GimpPaletteFile import GimpPaletteFile

from core.imaging.palette import Swatch
from core.palettes.export import FORMATS, SUFFIXES, distinct_name, export, file_name
from lexicon.errors import MoodlensError
from tests.wording import worded

PALETTES = [(Swatch((255, 0, 51), 0.75), Swatch((0, 0, 0), 0.25)), (Swatch((1, 2, 3), 1.0),)]
AWKWARD = '温馨 🌙 "*/ } </style> body { color: red; \\'


def test_hex_has_a_palette_on_each_line():
    assert export(PALETTES, "hex", "calm") == b"#ff0033 #000000\n#010203\n"


def test_css_names_variables_after_the_mood():
    css = export(PALETTES[1:], "css", "Rainy 夜").decode()
    assert css == ":root {\n  --rainy-夜-1: #010203; /* 100% */\n}\n"


@pytest.mark.parametrize("name", [AWKWARD, "", "***", "a\nb\0\ud800", "x" * 100_000])
def test_any_name_leaves_css_as_distinct_variables(name):
    lines = export(PALETTES, "css", name).decode().splitlines()[1:-1]
    names = {re.fullmatch(r"  (--[\w-]+): #\w{6}; /\* \d+% \*/", line)[1] for line in lines}
    assert len(names) == 3


def test_json_keeps_the_name_and_shares():
    document = json.loads(export(PALETTES, "json", AWKWARD))
    assert document["name"] == AWKWARD
    assert document["palettes"][0][0] == {
        "hex": "#ff0033",
        "share": 0.75,
        "name": "red",
        "role": "text",
    }


def test_ase_counts_its_name_in_utf16_units():
    assert export([(Swatch((255, 0, 51), 1.0),)], "ase", "🌙") == (
        b"ASEF"
        + bytes.fromhex("0001 0000 00000003  c001 00000008 0003 d83c df19 0000  0001 00000024 0008")
        + "#ff0033\0".encode("utf-16-be")
        + b"RGB "
        + struct.pack(">3f", 1, 0, 0.2)
        + bytes.fromhex("0002  c002 00000000")
    )


def test_every_format_has_a_suffix_and_others_are_refused():
    assert set(SUFFIXES) == set(FORMATS)
    with pytest.raises(MoodlensError, check=worded("hex, css, json, ase")):
        export(PALETTES, "pdf", "calm")


@pytest.mark.parametrize("name", [AWKWARD, "$a.b{c}", ""])
def test_design_tokens_have_legal_names_and_agree_with_their_hex(name):
    groups = json.loads(export(PALETTES, "tokens", name))
    assert len(groups) == 2
    assert not any(re.search(r"^\$|[.{}]", title) for title in groups)
    first = next(iter(groups.values()))
    assert first.pop("$type") == "color"
    assert set(first) == {"background", "text"}
    for value in (token["$value"] for token in first.values()):
        assert Color(value["colorSpace"], value["components"]).to_string(hex=True) == value["hex"]


def test_pillow_reads_the_gimp_palette():
    data = export(PALETTES, "gpl", "two\n1 2 3 lines", "zh")
    assert GimpPaletteFile(io.BytesIO(data)).getpalette()[0] == bytes.fromhex("ff0033000000010203")
    assert "黑色" in data.decode()


def test_procreate_swatches_come_back_as_the_same_colours():
    with ZipFile(io.BytesIO(export(PALETTES, "swatches", AWKWARD))) as archive:
        (document,) = json.loads(archive.read("Swatches.json"))
    colours = [hsv_to_rgb(s["hue"], s["saturation"], s["brightness"]) for s in document["swatches"]]
    assert [round(255 * level) for rgb in colours for level in rgb] == [
        255,
        0,
        51,
        0,
        0,
        0,
        1,
        2,
        3,
    ]
    assert document["name"] == AWKWARD


def test_more_colours_than_procreate_holds_are_refused():
    with pytest.raises(MoodlensError, check=worded("holds 30 colours, and these are 33")):
        export(PALETTES * 11, "swatches", "calm")


@pytest.mark.parametrize("words", ["", "picture", "../" + "x" * 500])
def test_different_palettes_get_different_file_and_variable_names(words):
    names = [distinct_name([palette], words) for palette in PALETTES]
    files = {file_name(name, "css") for name in names}
    assert len(files) == 2
    assert all(re.fullmatch(r"[\w-]{7,60}\.css", file) for file in files)
    sheets = (export([one], "css", name) for one, name in zip(PALETTES, names, strict=True))
    first, second = (set(re.findall(r"--[\w-]+", sheet.decode())) for sheet in sheets)
    assert not first & second
