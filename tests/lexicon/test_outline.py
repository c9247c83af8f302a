import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon.parse.outline import outline


@pytest.mark.parametrize(
    ("brief", "parts"),
    [
        (
            "A film. Scene 1: a fair, loud. Scene 2: home. Coda: snow. A row each, please.",
            {"Scene 1": "a fair, loud", "Scene 2": "home", "Coda": "snow"},
        ),
        ("短片。第一幕：清晨。第二幕：暴雨", {"第一幕": "清晨", "第二幕": "暴雨"}),
        (
            "A play. Act one is a fair, in act two they sail away. No clowns.",
            {"Act one": "a fair", "Act two": "they sail away"},
        ),
        ("先是雪山，然后是草原，最后到海边", {"雪山": "雪山", "草原": "草原", "海边": "海边"}),
        ("from joy to doubt to peace", {"Joy": "joy", "Doubt": "doubt", "Peace": "peace"}),
        (
            "Soap in three scents. Cedar is a dark forest, salt is surf, fig gets an orchard.",
            {"Cedar": "a dark forest", "Salt": "surf", "Fig": "an orchard"},
        ),
        (
            "A tea tin. The front is a misty hill, the back a dark forest.",
            {"Front": "a misty hill", "Back": "a dark forest"},
        ),
        (
            "三款香薰，安神配湖水，提神配松林，助眠配星空。不要人。",
            {"安神": "湖水", "提神": "松林", "助眠": "星空"},
        ),
        (
            "Stage visuals. Snow for the overture, a storm for the battle, sunrise for the encore.",
            {"Overture": "Snow", "Battle": "a storm", "Encore": "sunrise"},
        ),
    ],
)
def test_parts_are_found_however_they_are_worded(brief, parts):
    assert dict(outline(brief).parts) == parts


@pytest.mark.parametrize(
    "brief",
    [
        "Client: Nook. Audience: students. Mood: calm.",
        "Crop 4:5, at 10:30. Round 2: calmer",
        "First I need pictures of fog, then we can talk about type.",
        "We open from 9 to 5 to sell bread",
        "spring, summer, autumn",
        "A hotel with three floors. Sea, cliffs, big skies.",
        "The sky is grey, the sea is flat, the boats are old.",
        "先做海报，然后做画册，最后做网站。想要沙漠。",
    ],
)
def test_a_brief_about_one_thing_has_no_parts(brief):
    assert outline(brief).parts == ()


def test_the_number_of_parts_is_no_heading():
    parts = outline("一共三个厅：进门是溪流；中间是风暴和大浪；出口是平静的湖面。").parts
    assert [part.heading for part in parts] == ["进门", "中间", "出口"]


def test_dislikes_and_style_hold_for_all_parts():
    brief = "For a bank. Part 1: sea. Part 2: hills, no people. Overall muted. Due on Friday."
    assert outline(brief).shared == "no people. Overall muted"


@pytest.mark.parametrize(
    ("brief", "title"),
    [
        ("calm, blue", "Calm, blue"),
        ("Client: Nook & Co., a bookshop that wants to feel warm", "Nook & Co."),
        ("A sleeve for an album called Low Tide. It should feel cold.", "Low Tide"),
        ("Invitations for Ana & Joe, in June, by the sea", "Ana & Joe"),
        ("We're opening a small bakery that only sells rye and wants to look it", "Bakery"),
        ("帮我做一套茶馆的海报,要安静、克制,有一点旧,不要大红大绿,不要人", "茶馆海报"),
        ("I've got a family in a new house. They want the kitchen to feel sunny.", "Kitchen"),
        ("表姐在学校旁边开了一家花店，想要清新一点，不要大红", "花店"),
        ("图书馆有个关于星空的展览，想要安静，不要卡通", "关于星空的展览"),
        ("We need a launch of 1,000 bikes, v2.0 of them, all playful", "Launch of 1,000 bikes"),
    ],
)
def test_the_title_names_the_job(brief, title):
    assert outline(brief).title == title


@pytest.mark.parametrize(
    ("brief", "pictures", "colours"),
    [
        ("九宫格，5-6个颜色", 9, 6),
        ("about twenty images, max 3 inks", 20, 3),
        ("要二十张图，五六种颜色", 20, 6),
        ("Act 1: sea. Act 2: land. Four pictures each.", 8, None),
        ("one colour, for 80 guests and 12 rooms", None, None),
        ("十二张图", 12, None),
    ],
)
def test_counts_are_read(brief, pictures, colours):
    assert (outline(brief).pictures, outline(brief).colours) == (pictures, colours)


PIECES = (
    "Act 1|act two|:|,|. | then |先是|最后|三个|three rooms|each gets| is |sea|雪山|(|)|→|no "
    "|二十|张图"
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES.split("|")) | st.text(max_size=2), max_size=20).map("".join))
def test_any_text_has_a_sound_outline(brief):
    found = outline(brief)
    assert len(found.title) <= 48 and len(found.parts) != 1
    assert all(heading and words and words in brief for heading, words in found.parts)
    assert len({part.heading for part in found.parts}) == len(found.parts)
