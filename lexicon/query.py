"""What a text asks for, once it is understood."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, TypeAlias

from lexicon.mood import Floats, Mood

Language: TypeAlias = Literal["zh", "en"]


class Via(StrEnum):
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


@dataclass(frozen=True)
class Sense:
    word: str
    """The headword of a lexicon entry."""
    share: float


@dataclass(frozen=True, eq=False)
class Term:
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


@dataclass(frozen=True, eq=False)
class Query:
    text: str
    terms: tuple[Term, ...]
    mood: Mood | None
    """None when no term carries a mood."""
    emphasis: Floats
    """From 0 to 1 for each dimension: how far the words say anything about it."""
    refines: bool = False
    """It reads as a change to an earlier search: "warmer", "less dark", 不要人."""
