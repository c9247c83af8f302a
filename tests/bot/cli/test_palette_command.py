import pytest
from PIL import Image

from bot.cli.palette import FORMATS
from core.imaging.colour import parse_hex
from core.palettes import export
from core.palettes.usage import AA, contrast


def test_it_offers_every_format():
    assert FORMATS == export.FORMATS


def test_each_line_gets_a_line_of_json(moodlens):
    lines = ["calm autumn", "?!", "青花瓷，三种颜色", "12 colours of spring", "calm " * 1000]
    records = moodlens("palette", "-", "--json", "-n", "2", stdin="\n".join(lines).encode()).records
    assert [record["query"] for record in records] == [line.strip() for line in lines]
    assert [list(map(len, r["palettes"])) for r in records] == [[5, 5], [], [3, 3], [], []]
    first = records[0]["palettes"][0]
    assert sum(colour["share"] for colour in first) == pytest.approx(1)
    assert first[0]["name"].isascii() and not records[2]["palettes"][0][0]["name"].isascii()


def test_size_readability_and_the_card(moodlens):
    options = "--colours", "7", "--readable", "--card", "card.png", "--json"
    (record,) = moodlens("palette", "pastel", *options).records
    for palette in record["palettes"]:
        by_role = {colour["role"]: parse_hex(colour["hex"]) for colour in palette}
        assert len(palette) == 7 and contrast(by_role["text"], by_role["background"]) >= AA
    with Image.open("card.png") as card:
        assert card.height > 1000


def test_options_that_cannot_go_together(moodlens):
    assert "either" in moodlens("palette", "calm", "--json", "--format", "css").error
    assert "one TEXT" in moodlens("palette", "-", "--format", "gpl", stdin=b"calm").error
