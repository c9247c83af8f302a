import json
import re
import struct

import pytest

from core.imaging.palette import Swatch
from core.palettes.export import FORMATS, SUFFIXES, export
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
    assert document["palettes"][0][0] == {"hex": "#ff0033", "share": 0.75}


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
