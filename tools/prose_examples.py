"""Training examples for the models that read prose, from the model-labelled files in texts/.

In each file a line that starts with `#` labels the lines under it. Square brackets mark the words
of a clause that name a mood or a thing, and curly ones the slots of a keyword query.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

from lexicon.parse.briefs import Purpose
from lexicon.query import Form, Language
from lexicon.script import is_chinese
from lexicon.vocabulary import glossary
from lexicon.vocabulary.allusions import find_allusions, references
from lexicon.vocabulary.lexicon import Lexicon
from tools.meanings import chinese_words

TEXTS = Path(__file__).with_name("texts")
MARKED = re.compile(r"\[(.*?)\]")
_WORD_LIST = re.compile(r"[^\x00-\x7f]+ ")
_PERSONAL = re.compile(r"^(?:I|My|We|Our|He|She|They|Someone) |^[我他她]")
_STATEMENT = re.compile(r"\b(?:is|are|was|has|have)\b|[了是都没不很]")
_OPENERS = {
    "en": ("but ", "and ", "so ", "honestly ", "it feels like "),
    "zh": ("但", "但是", "而", "而且", "所以", "可是", "也", "其实", "感觉", "就是", "只是"),
}
"""A sentence may open as a brief's clause does."""
VARIANTS = 1
"""Copies of each clause with other marked words, so that its frame decides and not its topic."""
EXAMPLES_OF_A_FORM = 5000
CUE_WORDS = 500
UNLISTED_SHARE = 0.3
"""Of the words put into slots, since people's keywords are not all in the tables."""


def labelled(pattern: str) -> list[tuple[str, str]]:
    """Returns each line of the matching files with its label."""
    lines = []
    for path in sorted(TEXTS.glob(pattern)):
        label = ""
        for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
            if line.startswith("# "):
                label = line[2:]
            else:
                lines.append((line, label))
    return lines


@dataclass(frozen=True)
class Sentence:
    """A labelled situation, remark or verse."""

    text: str
    words: list[str]
    pleasure: float
    arousal: float


def sentences() -> list[Sentence]:
    """Reads the files whose labels are lexicon words, a bar, then pleasure and arousal."""
    lines = labelled("situations.*") + labelled("remarks.*") + labelled("verse.*")
    parts = ((text, *label.split("|")) for text, label in lines)
    return [Sentence(text, words.split(), *map(float, mood.split())) for text, words, mood in parts]


def unmarked(clause: str) -> str:
    """Removes the brackets."""
    return MARKED.sub(r"\1", clause)


class Examples:
    """Varies and combines the written lines, the same way on every run."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._random = Random(0)
        cues = [cue for entry in lexicon.entries for cue in entry.cues]
        self._frames = labelled("keywords.txt")
        scenes = [line for line, label in self._frames if label == "scenes"]
        self._listed = {
            (slot, chinese): [word for word in words if is_chinese(word) == chinese]
            for slot, words in {
                "mood": lexicon.words,
                "thing": list(glossary.subjects()),
                "scenery": list(glossary.scenery()),
                "look": [
                    each.name(language)
                    for each in references()
                    if each.kind in ("painters", "directors", "films")
                    for language in ("en", "zh")
                ],
                "colour": list(glossary.colours()),
                "scene": cues + scenes,
                "written": scenes,
            }.items()
            for chinese in (False, True)
        }
        self._unlisted = {
            ("mood", True): chinese_words({"a", "z", "i"}, 3000),
            ("thing", True): chinese_words({"n", "ns"}, 6000),
            ("thing", False): sorted({cue.split()[-1] for cue in cues}),
        }

    def clauses(self) -> Iterator[tuple[str, Purpose]]:
        """Yields each clause as written, and with other words in its brackets."""
        for line, label in labelled("clauses.*"):
            yield unmarked(line), Purpose(label)
            for _ in range(VARIANTS if MARKED.search(line) else 0):
                yield self._varied(line), Purpose(label)
        # What happened to someone asks for nothing.
        for line, _ in labelled("situations.*"):
            if _PERSONAL.match(line):
                yield line.rstrip(".!"), Purpose.BACKGROUND

    def marked_words(self) -> Iterator[tuple[str, Purpose]]:
        """Yields the clauses with their brackets, then with framing and pictured words put in."""
        clauses = [(line, Purpose(label)) for line, label in labelled("clauses.*")]
        yield from clauses
        asking = [line for line, purpose in clauses if purpose is Purpose.WANTED and "[" in line]
        hosts = {
            each: [line for line in asking if _language(line) == each] for each in ("en", "zh")
        }
        words = [(w, label) for line, label in labelled("words.txt") for w in line.split()]
        pictured = self._random.sample(self._unlisted["thing", False], CUE_WORDS)
        for word, label in 2 * words + [(word, "pictured") for word in pictured]:
            host = self._random.choice(hosts[_language(word)])
            filled = f"[{word}]" if label == "pictured" else word
            yield MARKED.sub(filled, host, count=1), Purpose.WANTED

    def forms(self) -> Iterator[tuple[str, Form]]:
        """Yields whole texts of each form, in both languages."""
        choose, clauses = self._random.choice, labelled("clauses.*")
        told = [each.text for each in sentences() if not _WORD_LIST.match(each.text)]
        told += [entry.sentence for entry in self._lexicon.entries]
        yield from ((line, Form.SENTENCE) for line in told)
        # Alone, a clause of background is a remark.
        for line, label in clauses:
            if label == Purpose.BACKGROUND and _STATEMENT.search(line) and "[" not in line:
                yield line, Form.SENTENCE
        for language in ("en", "zh"):
            stories = [line for line in told if _language(line) == language]
            own = [(line, label) for line, label in clauses if _language(line) == language]
            asking = [line for line, label in own if label == Purpose.WANTED and "[" in line]
            stops = ("，", "。") if language == "zh" else (", ", ". ")
            for _ in range(EXAMPLES_OF_A_FORM // 2):
                yield self._keywords(language), Form.KEYWORDS
                others = [choose(own)[0] for _ in range(choose((0, 1, 1, 2, 2, 3, 5, 8)))]
                parts = [self._varied(line) for line in (choose(asking), *others)]
                parts += self._random.sample(stories, choose((0, 0, 0, 1)))
                self._random.shuffle(parts)
                if len(parts) > 1 or len(MARKED.sub("", parts[0])) > 20:
                    yield choose(stops).join(parts), Form.BRIEF
            for _ in range(EXAMPLES_OF_A_FORM // 6):
                yield choose(_OPENERS[language]) + choose(stories), Form.SENTENCE
                parts = self._random.sample(stories, choose((2, 2, 3, 4)))
                yield choose(stops).join(part.rstrip(".。") for part in parts), Form.SENTENCE

    def _keywords(self, language: Language) -> str:
        frame = self._random.choice([line for line, label in self._frames if label == language])
        return re.sub(r"\{(\w+)\}", lambda slot: self._word(slot[1], language == "zh"), frame)

    def _varied(self, clause: str) -> str:
        def other(marked: re.Match[str]) -> str:
            slot = "mood" if self._lexicon.senses(marked[1]) else "thing"
            slot = "scenery" if marked[1] in glossary.scenery() else slot
            slot = "look" if marked[1].istitle() and find_allusions(marked[1].lower()) else slot
            slot = "colour" if marked[1] in glossary.colours() else slot
            return self._word(slot, is_chinese(clause))

        return MARKED.sub(other, clause)

    def _word(self, slot: str, chinese: bool) -> str:
        unlisted = self._random.random() < UNLISTED_SHARE and self._unlisted.get((slot, chinese))
        return self._random.choice(unlisted or self._listed[slot, chinese])


def _language(text: str) -> Language:
    return "zh" if is_chinese(text) else "en"
