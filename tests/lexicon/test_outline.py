import pytest

from lexicon.parse.outline import name_for, parts_of


@pytest.mark.parametrize(
    ("brief", "parts"),
    [
        ("Client: Nook. Audience: students. Mood: calm.", []),
        ("Crop 4:5, at 10:30. Round 2: calmer", []),
        (
            "A film. Scene 1: a fair, loud. Scene 2: home. Coda: snow. A row each, please.",
            [("Scene 1", "a fair, loud."), ("Scene 2", "home."), ("Coda", "snow")],
        ),
        ("短片。第一幕：清晨。第二幕：暴雨", [("第一幕", "清晨。"), ("第二幕", "暴雨")]),
    ],
)
def test_only_a_brief_that_numbers_its_parts_has_sections(brief, parts):
    assert parts_of(brief) == parts


@pytest.mark.parametrize(
    ("brief", "name"),
    [
        ("calm, blue", "Calm, blue"),
        ("Client: Nook & Co., a bookshop that wants to feel warm", "Nook & Co."),
        ("帮我做一套茶馆的海报,要安静、克制,有一点旧,不要大红大绿,不要人", "茶馆的海报"),
        ("We need a launch of 1,000 bikes, v2.0 of them, all playful", "Launch of 1,000 bikes"),
    ],
)
def test_a_board_is_named_after_the_job(brief, name):
    assert name_for(brief) == name
