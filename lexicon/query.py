"""What a text asks for, once it is understood."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, TypeAlias

from lexicon.mood import Floats, Mood

Language: TypeAlias = Literal["zh", "en"]
ACCENT = 0.4
"""The weight of a colour that is wanted only in a small part of a picture or palette."""


class Via(StrEnum):
    """How a term was recognised."""

    LEXICON = "lexicon"
    SPELLING = "spelling"
    SIMILAR = "similar"
    COLOUR = "colour"
    SUBJECT = "subject"


class Denial(StrEnum):
    """How a term came to be unwanted: 不开心, 没有安全感 or 不要热闹."""

    NOT = "not"
    LACKING = "lacking"
    EXCLUDED = "excluded"


class Form(StrEnum):
    """The kind of text, which decides how it is read."""

    KEYWORDS = "keywords"
    SENTENCE = "sentence"
    BRIEF = "brief"


@dataclass(frozen=True)
class Pole:
    """One end of a scale of opposites, such as the warm end of temperature."""

    scale: str
    sign: int
    is_tone: bool
    """The scale is one of light or colour."""

    @property
    def opposite(self) -> "Pole":
        return Pole(self.scale, -self.sign, self.is_tone)


@dataclass(frozen=True)
class Reference:
    """Something that people name for its look or feeling, such as a painter or a festival."""

    kind: str
    """The name of its file, such as "painters"."""
    english: str
    chinese: str
    moods: tuple[str, ...]
    """English lexicon words, the most telling first."""
    cues: str
    """An English caption for the picture model."""
    colours: tuple[str, ...]
    """As `#rrggbb`; none where it has no typical ones."""
    aliases: tuple[str, ...]
    """Every spelling that finds it."""

    @property
    def is_feeling(self) -> bool:
        """It stands for its moods, and names nothing to be seen."""
        return self.kind in ("slang", "verses")

    @property
    def is_thing(self) -> bool:
        """A picture can show it, where the others are only a look that a picture may have."""
        return self.kind in ("occasions", "crafts", "architects")

    def name(self, language: Language) -> str:
        """Returns its usual name in a language."""
        return self.chinese if language == "zh" else self.english


@dataclass(frozen=True)
class Sense:
    """A lexicon entry, and its share of a word's meaning."""

    word: str
    """The headword of a lexicon entry."""
    share: float


@dataclass(frozen=True, eq=False)
class Term:
    """One mood, colour or subject that is wanted or unwanted."""

    text: str
    """The word as the person wrote it, without its degree words and negators."""
    match: str
    """A lexicon word in the term's language, `#rrggbb`, or a subject, in English where known."""
    via: Via
    weight: float = 1.0
    """1 for a plain word, more or less by degree, and below 0 for what to keep away from."""
    senses: tuple[Sense, ...] = ()
    """The entries that a mood word stands for; their shares add up to 1."""
    mood: Mood | None = None
    """What the term adds to the query's mood, after degree and negation."""
    plain: Mood | None = None
    """The word's own mood, before degree and negation."""
    excess: bool = False
    """Said with "too": alone it asks for much of the mood, and as a follow-up for less."""
    denial: Denial = Denial.NOT
    pole: Pole | None = None
    replaces: bool = False
    """As a follow-up, it takes the place of the earlier terms of its kind: "red instead"."""
    tints: bool = False
    """A tone that a follow-up added. It changes the light and leaves the query's mood alone."""
    optional: bool = False
    """A hint, such as a thing that a sentence mentions: it counts, but no picture must meet it."""
    reference: Reference | None = None
    """What the term names, which brings visual cues and typical colours."""
    origin: str = ""
    """The `match` of the term that this hint comes with, and goes with."""
    untranslated: bool = False
    """A Chinese subject that no dictionary has, so that no picture can be said to show it."""

    @property
    def is_required(self) -> bool:
        """It is wanted, and is neither a hint nor an accent."""
        return self.weight > 0 and not (self.optional or self.is_accent)

    @property
    def is_look(self) -> bool:
        """It names a painter, a film or the like, rather than a thing."""
        return self.via is Via.SUBJECT and bool(self.reference and not self.reference.is_thing)

    @property
    def is_accent(self) -> bool:
        """A colour that is wanted, but only in a small part."""
        return self.via is Via.COLOUR and 0 < self.weight <= ACCENT


@dataclass(frozen=True, eq=False)
class Query:
    """The terms of a text, and the mood that they come to."""

    text: str
    terms: tuple[Term, ...]
    mood: Mood | None
    """None when no term carries a mood."""
    emphasis: Floats
    """From 0 to 1 for each dimension: how far the words say anything about it."""
    refines: bool = False
    """It reads as a change to an earlier search: "warmer", "less dark", 不要人."""
    form: Form = Form.KEYWORDS
    ignored: tuple[str, ...] = ()
    """The clauses and words that were left aside, as written."""
