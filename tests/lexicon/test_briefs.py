"""Briefs as they are really written, with specifications, accents and undertones."""

import pytest

from lexicon.query import Via

OPENING = "We are redoing a hotel bar and the deadline is Monday. "


def required(query):
    return [term.match for term in query.terms if term.is_required]


def avoided(query):
    return {term.match: term.weight for term in query.terms if term.weight < 0}


@pytest.mark.parametrize(
    "text",
    [
        "eerie, with a tiny pop of red",
        "eerie, red as an accent",
        "eerie with a bit of red",
        "eerie, one touch of red warmth",
        "诡异，少量红色点缀",
        "诡异，带一点红",
    ],
)
def test_an_accent_is_a_colour_and_nothing_else(reader, text):
    mood, colour = reader.read(text).terms
    assert mood.is_required and colour.is_accent and colour.match == "#d62828"


@pytest.mark.parametrize(
    "text", ["pop art, red", "a splash of water, blue", "blue dot", "a bit of red fox"]
)
def test_a_thing_beside_a_colour_makes_no_accent(reader, text):
    assert not any(term.is_accent for term in reader.read(text).terms)


@pytest.mark.parametrize(
    "specification",
    [
        "We want ceiling colours and carpet colours.",
        "It should have space on the left for a logo.",
        "It has to be landscape.",
        "The printer asks for Pantone numbers.",
    ],
)
def test_a_specification_asks_for_no_picture(full, specification):
    query = full.read(f"{OPENING}It should feel elegant. {specification}")
    assert [term.match for term in query.terms] == ["elegant"]


def test_a_facade_is_only_a_hint(full):
    query = full.read(f"{OPENING}It should feel cheerful on the surface, but sinister underneath.")
    assert required(query) == ["sinister"]


def test_a_facade_that_is_undone_without_a_mood_word_is_ominous(full):
    query = full.read("给一部网剧做海报，下周交。想要看似温馨、背后另有隐情的感觉。")
    assert required(query) == ["不祥"]


def test_a_dislike_excludes_neither_its_speaker_nor_its_likeness(full):
    query = full.read(f"{OPENING}It should feel cosy. The chef hates purple. No airline blue.")
    assert avoided(query) == {"#7d45b0": -1, "#2f6fd0": -0.3}


def test_the_hints_of_references_crowd_out_no_wish(reader):
    query = reader.read("Monet, Klimt, Vermeer, Rothko, lonely, cold, forest, river, boat, teal")
    assert {"lonely", "cold", "forest", "river", "boat"} <= set(required(query))
    assert any(term.via is Via.COLOUR for term in query.terms)


def test_a_hex_code_stays_exact_beside_its_name(reader):
    (colour,) = reader.read("red #d62828").terms
    assert colour.text == "#d62828"


@pytest.mark.parametrize(
    ("clause", "things"),
    [
        ("The owner keeps forwarding photos of fjords, pine forests in the snow.", {"fjords"}),
        ("The manager brought up Turner.", {"J. M. W. Turner"}),
        ("我想走竹林、瀑布这个方向。", {"bamboo forest", "waterfall"}),
        ("经理说要有湖边黄昏的感觉。", {"lakeside dusk"}),
    ],
)
def test_a_wish_may_be_reported_or_only_a_list(either, clause, things):
    assert things <= set(required(either.read(OPENING + clause)))


def test_a_setting_in_the_background_is_not_lost(full):
    query = full.read("Cover for a novel. A nurse vanishes from a fishing harbor. Make it eerie.")
    assert any("harbor" in match for match in required(query))


@pytest.mark.parametrize(
    "text",
    [
        "dogs, no angry dogs",
        f"{OPENING}We want dogs. Angry dogs are out.",
        "在给酒店做画册，下周交。老板想要狗。凶的狗不行。",
    ],
)
def test_a_dislike_of_one_kind_spares_the_thing(full, text):
    query = full.read(text)
    assert {"dog", "dogs"} & set(required(query))
    assert [weight for match, weight in avoided(query).items() if "dog" in match] == [-0.3]


def test_a_dislike_of_a_coloured_thing_spares_the_colour(reader):
    assert avoided(reader.read("garden, no big pink roses")) == {"pink roses": -1}


def test_whoever_must_not_be_upset_is_not_excluded(full):
    query = full.read(f"{OPENING}It should feel modern without scaring away the old men.")
    assert (required(query), avoided(query)) == (["modern"], {})


def test_earlier_work_is_avoided_only_if_it_is_rejected(full):
    earlier = f"{OPENING}It should feel calm. Last year we used sunflowers"
    assert [term.match for term in full.read(f"{earlier}.").terms] == ["calm"]
    assert "sunflowers" in avoided(full.read(f"{earlier}, so not that again."))


def test_a_weekday_is_not_a_film(reader):
    assert not any(term.reference for term in reader.read("rain on Wednesday").terms)


def test_a_sentence_that_sets_a_scene_keeps_its_scenery(full):
    query = full.read("he's stranded on a frozen river for most of the story")
    assert "frozen river" in required(query)
