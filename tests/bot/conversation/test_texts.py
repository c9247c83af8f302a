import re
from pathlib import Path
from string import Formatter

import pytest

import bot as package
from bot.conversation.routes import COMMANDS
from bot.texts import LANGUAGES, catalogue, wording
from core.imaging.decoding import Unreadable
from core.learning.emotion.pairs import presets
from core.ranking.likeness.aspects import Aspect
from lexicon.mood import DIMENSIONS
from lexicon.query import Via
from lexicon.reader import Reader
from lexicon.script import is_chinese
from lexicon.vocabulary import Lexicon

SOURCE = "\n".join(
    path.read_text(encoding="utf-8")
    for path in Path(package.__file__).parent.rglob("*")
    if path.suffix in (".py", ".js", ".html")
)
SECTIONS = "|".join({key.partition(".")[0] for key in catalogue()})
NAMED = set(re.findall(rf"""["'`]((?:{SECTIONS})\.[a-z_\d]+)["'`]""", SOURCE))
COMPUTED = {
    *(f"menu.{name}" for name in COMMANDS),
    *(f"rate.set_{name}" for name in presets()),
    *(f"photo.{reason}" for reason in Unreadable),
    *(f"words.aspect_{aspect}" for aspect in Aspect),
    *(f"words.via_{via}" for via in Via),
    *(f"words.{name}{pole}" for name in DIMENSIONS for pole in ("", "_low", "_high")),
}


def test_every_text_is_in_both_languages_with_the_same_placeholders():
    for key, versions in catalogue().items():
        assert set(versions) == set(LANGUAGES), key
        english, chinese = (
            {field for _, field, _, _ in Formatter().parse(versions[language]) if field}
            for language in LANGUAGES
        )
        assert english == chinese, key
        has_words = re.search("[a-z]{3}", re.sub(r"\{.*?\}", "", versions["en"]))
        assert is_chinese(versions["zh"]) or not has_words, key


def test_no_key_is_missing():
    file_names = {name for name in NAMED if re.search(r"\.(png|jpg|html|js|css|csv)$", name)}
    assert (NAMED - file_names | COMPUTED) - set(catalogue()) == set()


def test_no_key_is_unused():
    """A key may also be built from a prefix and a name that the source spells out."""
    core = Path(package.__file__).parents[1] / "core"
    source = SOURCE + "".join(path.read_text(encoding="utf-8") for path in core.rglob("*.py"))
    prefixes = set(re.findall(rf"((?:{SECTIONS})\.\w*)\$?\{{", SOURCE))
    names = set(re.findall(r"""["'](\w+)["']""", source))
    names |= {name.lower() for name in re.findall(r"(\w+) = auto\(\)", source)}
    names |= {f"{name}_this" for name in ("like", "dislike")}
    built = {prefix + name for prefix in prefixes for name in names}
    assert set(catalogue()) - NAMED - COMPUTED - built == set()


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("quiet and a little lonely", "en", "Read as: quiet · a little lonely — still"),
        ("eerie", "en", "Read as: eerie — unsettled, tense"),
        ("孤独", "zh", "理解为：孤独 — 低落"),
        ("happy and sad", "en", "Read as: happy · sad"),
        ("not sad", "en", "Read as: not sad"),
        ("puppies", "en", "Read as: puppies (subject)"),
        ("peacful", "en", "Read as: peacful → peaceful — relaxed"),
    ],
)
def test_a_reading_adds_only_what_all_the_words_clearly_say(text, language, expected):
    assert wording.reading(Reader(Lexicon.built_in(), None).read(text), language) == expected
