import re
from pathlib import Path
from string import Formatter
from typing import get_args, get_type_hints

import pytest

import bot as package
from bot.conversation import palettes
from bot.conversation.actions import LessonKind
from bot.conversation.intents.labels import Label
from bot.conversation.routes import COMMANDS
from bot.texts import LANGUAGES, catalogue, wording
from core.imaging.decoding import Unreadable
from core.learning.emotion.models import PairReport
from core.learning.emotion.pairs import OWN, presets
from core.learning.traits import SURFACE, UNNAMED
from core.models.anchors import SUBJECTS
from core.ranking.likeness.aspects import Aspect
from core.ranking.signal import Reason
from core.render.palettes import CARD_WORDS
from lexicon.mood import DIMENSIONS
from lexicon.parse.calendar import FESTIVALS, SEASONS
from lexicon.parse.filter_types import KindName, ShapeName, TextField
from lexicon.query import Via
from lexicon.reader import Reader
from lexicon.script import is_chinese
from lexicon.vocabulary.lexicon import Lexicon

SOURCE = "\n".join(
    path.read_text(encoding="utf-8")
    for path in Path(package.__file__).parent.rglob("*")
    if path.suffix in (".py", ".js", ".html")
)
SECTIONS = "|".join({key.partition(".")[0] for key in catalogue()})
NAMED = set(re.findall(rf"""["'`]((?:{SECTIONS})\.[a-z_\d]+)["'`]""", SOURCE))
# The keys that the source puts together from a prefix and a name.
COMPUTED = {
    *(f"filter.{name}" for name in (*SEASONS, *FESTIVALS, "day", "month", "year")),
    *(f"filter.{name}" for names in (ShapeName, KindName, TextField) for name in get_args(names)),
    *(f"filter.{name}" for name in ("recent", "same_day", "place", "folder")),
    *(f"filter.min_{side}" for side in ("width", "height", "long")),
    *(f"meant.{label}" for label in Label if label is not Label.CHATTER),
    *(f"menu.{name}" for name in COMMANDS if name != "start"),
    *(f"rate.set_{name}" for name in (*presets(), OWN)),
    *(f"palette.change_{change}" for row in palettes._CHANGES for change in row),
    *(f"palette.card_{word}" for word in CARD_WORDS),
    *(f"photo.{reason}" for reason in Unreadable),
    *(f"errors.picture_{reason}" for reason in Unreadable),
    *(f"words.aspect_{aspect}" for aspect in Aspect),
    *(f"filter.lacking_{fact}" for fact in "date place name caption keyword size kind".split()),  # noqa: SIM905
    *(f"words.via_{via}" for via in Via),
    *(f"words.{name}{pole}" for name in DIMENSIONS for pole in ("", "_low", "_high")),
    *(f"words.tone_{name}" for name in (*wording.TONES.values(), "relaxed", "tense")),
    *(f"words.why_{kind}" for kind in get_args(get_type_hints(Reason)["kind"])),
    *(f"rate.{state}" for state in get_args(get_type_hints(PairReport)["state"])),
    *(f"taught.{use}{kind}" for kind in get_args(LessonKind) for use in ("", "open_", "withdraw_")),
    *(f"traits.{name}" for name in SUBJECTS),
    *(f"traits.{name}_{end}" for name in set(SURFACE) - UNNAMED for end in ("high", "low")),
    *(f"traits.feeling_{name}" for name in (*wording.TONES.values(), "even")),
    *(f"annotate.{name}" for name in ("dimension", "same", "within_one")),
    *(f"search.{name}" for name in ("brighter", "cooler", "darker", "warmer")),
    *(f"search.{name}" for name in ("palettes", "reset", "undo")),
    *(f"sharing.{name}" for name in ("editor", "facts", "originals", "release", "restore")),
    *(f"telegram.{name}" for name in ("hours", "minutes")),
    *(f"web.{name}" for name in ("like", "dislike", "like_this", "dislike_this")),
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
    file_names = {name for name in NAMED if re.search(r"\.(png|jpg|html|js|css|csv|toml)$", name)}
    assert (NAMED - file_names | COMPUTED) - set(catalogue()) == set()


def test_no_key_is_unused():
    unused = set(catalogue()) - NAMED - COMPUTED
    root = Path(package.__file__).parents[1]
    paths = [*root.glob("core/**/*.py"), *root.glob("lexicon/**/*.py")]
    lower = "".join(path.read_text("utf-8") for path in paths)
    codes = set(re.findall(r'"(\w+)"', SOURCE + lower))
    assert unused - {f"errors.{code}" for code in codes} == set()


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("quiet and a little lonely", "en", "Read as: quiet · a little lonely — calm"),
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
