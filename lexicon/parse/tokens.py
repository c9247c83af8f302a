"""Text to a row of words, each with its role."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace

from lexicon.mood import Mood
from lexicon.parse.grammar import ATTRIBUTES, MARKERS, MORE, Marker, Role
from lexicon.parse.segmentation import Segmenter
from lexicon.query import Reference, Sense, Via
from lexicon.script import HAN, is_chinese, normalise, tidy
from lexicon.unknown.inflection import ENDINGS, respellings, singulars, stems, undoubled
from lexicon.vocabulary import glossary
from lexicon.vocabulary.allusions import Allusion, find_allusions
from lexicon.vocabulary.lexicon import SHARE_BY_PLACE, Lexicon

_REACH = 12
"""Characters on each side of a name that may belong to a longer word."""
_MOST = MARKERS["most"]
_NOT_STEMS = ATTRIBUTES | {"clear", "clean", "plain", "good", "fair", "mean", "rich"}
_LETTER = f"[^\\W_{HAN}]"
_PIECES = (
    r"(?P<skip>https?://[!-~]+|www\.[!-~]+|@[a-z0-9_]+)"
    r"|(?P<hex>#(?:[0-9a-f]{6}|[0-9a-f]{3})(?![a-z0-9]))"
    r"|(?P<sign>:['-]?[()]|\^_?\^|<3)"
    f"|(?P<latin>b&w|{_LETTER}+(?:(?:'|[ \\t_-]+(?!https?:|www\\.)){_LETTER}+)*)"
    f"|(?P<han>[{HAN}]+)"
    r"|(?P<stop>[,.;:!?。\n…—]+)"
    r"|(?P<other>\S)"
)
_INVOKING = re.compile(r"^(?:think |参考)(?=\w)", re.IGNORECASE)
"""These show that a word is a name, and are no part of it."""
_CAPITALISED = re.compile(
    rf"(?:(?<=[a-z,] )|(?<=[{HAN}、])|(?<=[{HAN}] ))[A-Z][a-z]+(?: [A-Z][a-z]+)*"
    r"(?![a-z])(?<!day)"
)
"""Inside a sentence, capitals show that "Turner" or "Twin Peaks" is a name. "Wednesday" has one
anyway."""
_LATIN_WORD = re.compile(r"[^\s_-]+")
_RUN_OR_REST = re.compile(r"(.)\1{2,}|(?:(?!(.)\2\2).)+")
_FIRST_PICTOGRAPH, _LAST_PICTOGRAPH = "\U0001f300", "\U0001faff"


@dataclass(frozen=True)
class Token:
    """A word or phrase with its role and, for content, its meaning."""

    role: Role
    text: str
    """As written."""
    word: str
    """In normal spelling."""
    match: str = ""
    marker: Marker | None = None
    """A grammar word's effect, or that of an ending such as the one in "warmer"."""
    via: Via = Via.LEXICON
    senses: tuple[Sense, ...] = ()
    mood: Mood | None = None
    doubtful: bool = False
    """No dictionary has it: it is a name, or nonsense."""
    reference: Reference | None = None

    @property
    def is_look(self) -> bool:
        """It names a painter, a film or the like, rather than a thing."""
        return self.reference is not None and not self.reference.is_thing


class Tokeniser:
    """Cuts text into tokens and looks each up in the tables."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._subjects = glossary.subjects()
        self._colours = glossary.colours()
        self._sayings = glossary.sayings()
        self._moods = {word.replace("-", " "): word for word in lexicon.words}
        built_in, headwords = (
            Lexicon.built_in(),
            (entry.word for entry in lexicon.entries),
        )
        self._own = {word for word in headwords if word.isascii() or word not in built_in}
        words = {*self._moods, *self._subjects, *self._colours, *self._sayings, *MARKERS}
        foreign = [word for word in words if not word.isascii()]
        self.segmenter = Segmenter(foreign, self._moods.__contains__, lexicon.unlisted)
        self._phrase_lengths: dict[str, int] = {}
        for first, *rest in (word.split() for word in words if " " in word):
            self._phrase_lengths[first] = max(self._phrase_lengths.get(first, 1), len(rest) + 1)
        # A user's word may mix the scripts, as y2k风 does.
        mixed = [word for word in foreign if min(word) < "\x80" and is_chinese(word)]
        self._mixed = re.compile(f"({'|'.join(map(re.escape, mixed))})") if mixed else None
        self._pieces = re.compile(_PIECES)

    def __call__(self, text: str) -> list[Token]:
        written, plain = tidy(text), normalise(text)
        if len(written) != len(plain):
            written = plain
        tokens: list[Token] = []
        start = 0
        for allusion in _allusions(written, plain):
            if not self._is_taken(plain, allusion.start, allusion.end):
                before, name = slice(start, allusion.start), slice(allusion.start, allusion.end)
                tokens += self._words(written[before], plain[before])
                tokens.append(self._named(written[name], plain[name], allusion.reference))
                start = allusion.end
        return tokens + self._words(written[start:], plain[start:])

    def _is_taken(self, plain: str, start: int, end: int) -> bool:
        """Tells whether a name is a user's word, plain colours, or part of a longer listed word."""
        name, near = plain[start:end], plain[max(start - _REACH, 0) : end + _REACH]
        if {token.role for token in self._words(name, name)} == {Role.COLOUR, Role.AND}:
            return True
        return name in self._own or any(
            token.match and name in token.word and token.word not in (name, f"{name}s")
            for token in self._words(near, near)
        )

    def _named(self, text: str, word: str, reference: Reference) -> Token:
        """Makes a reference's token: a mood for slang and verse, and otherwise a subject."""
        text = _INVOKING.sub("", text)
        shares: dict[str, float] = {}
        for place, name in enumerate(reference.moods):
            for sense in self._lexicon.senses(name):
                shares[sense.word] = shares.get(sense.word, 0) + sense.share * SHARE_BY_PLACE**place
        total = sum(shares.values())
        senses = tuple(Sense(headword, share / total) for headword, share in shares.items())
        token = Token(
            Role.SUBJECT, text, word, mood=self._lexicon.mood(senses), reference=reference
        )
        if reference.is_feeling:
            match = senses[0].word if is_chinese(word) else reference.moods[0]
            return replace(token, role=Role.MOOD, via=Via.SIMILAR, match=match, senses=senses)
        if reference.is_thing and word in self._subjects:
            return replace(self.word(text, word), reference=reference)
        literal = reference.is_thing and word.isascii()
        return replace(token, via=Via.SUBJECT, match=word if literal else reference.english)

    def _words(self, written: str, plain: str) -> list[Token]:
        tokens: list[Token] = []
        start = 0
        for at, part in enumerate(self._mixed.split(plain) if self._mixed else [plain]):
            shown = written[start : start + len(part)]
            tokens += [self.word(shown, part)] if at % 2 else self._scan(shown, part)
            start += len(part)
        return tokens

    def word(self, text: str, word: str) -> Token:
        """Looks up a word in normal spelling, or the word that it is a form of."""
        return self._listed(text, word) or self._inflected(text, word)

    def as_mood(self, token: Token) -> Token | None:
        """Returns the mood reading of a word that is both grammar and mood."""
        return self._mood(token.text, token.word) if token.word in self._moods else None

    def _scan(self, written: str, plain: str) -> Iterator[Token]:
        for found in self._pieces.finditer(plain):
            text, piece = written[found.start() : found.end()], found[0]
            match found.lastgroup:
                case "han":
                    yield from self._chinese(text, piece)
                case "latin":
                    yield from self._english(text, piece)
                case "hex":
                    digits = piece[1:] if len(piece) == 7 else "".join(d * 2 for d in piece[1:])
                    yield Token(Role.COLOUR, text, piece, f"#{digits}", via=Via.COLOUR)
                case "stop":
                    yield Token(Role.STOP, text, piece)
                case "sign" | "other":
                    yield from self._sign(text, piece)

    def _chinese(self, written: str, plain: str) -> Iterator[Token]:
        start = 0
        for part in _RUN_OR_REST.finditer(plain):
            for word in [part[0]] if part[1] else self.segmenter.cut(part[0]):
                text = written[start : start + len(word)]
                drawn_out = part[1] and (
                    self._listed(text, word[:2]) or self._listed(text, word[0])
                )
                yield drawn_out or self.word(text, word)
                start += len(word)

    def _english(self, written: str, plain: str) -> Iterator[Token]:
        words = list(_LATIN_WORD.finditer(plain))
        at = 0
        while at < len(words):
            first = words[at]
            longest = min(self._phrase_lengths.get(first[0], 1), len(words) - at)
            for length in range(longest, 0, -1):
                phrase = " ".join(word[0] for word in words[at : at + length])
                token = self.word(written[first.start() : words[at + length - 1].end()], phrase)
                if token.role is not Role.UNKNOWN:
                    break
            if phrase == "free" and plain[: first.start()].endswith("-"):
                token = Token(Role.TRAILING, token.text, phrase, marker=Marker(Role.TRAILING, -1))
            yield token
            at += length

    def _sign(self, text: str, sign: str) -> Iterator[Token]:
        if sign in MARKERS:
            yield self.word(text, sign)
        elif word := glossary.emoji().get(sign):
            yield self.word(text, word)
        elif _FIRST_PICTOGRAPH <= sign <= _LAST_PICTOGRAPH and unicodedata.category(sign) == "So":
            name = unicodedata.name(sign, "").lower()
            yield Token(Role.SUBJECT, text, name, name, via=Via.SUBJECT)

    def _listed(self, text: str, word: str) -> Token | None:
        if word in MARKERS and word not in self._own:
            return Token(MARKERS[word].role, text, word, marker=MARKERS[word])
        if word in self._moods:
            return self._mood(text, word)
        if word in self._sayings and self._sayings[word] in self._moods:
            return replace(self._mood(text, self._sayings[word]), via=Via.SIMILAR)
        if word in self._colours:
            return Token(Role.COLOUR, text, word, self._colours[word], via=Via.COLOUR)
        if word in self._subjects:
            return Token(Role.SUBJECT, text, word, self._subjects[word], via=Via.SUBJECT)
        return None

    def _mood(self, text: str, word: str) -> Token:
        match = self._moods[word]
        senses = self._lexicon.senses(match)
        return Token(Role.MOOD, text, word, match, senses=senses, mood=self._lexicon.mood(senses))

    def _inflected(self, text: str, word: str) -> Token:
        unknown = Token(Role.UNKNOWN, text, word)
        if is_chinese(word):
            return self._listed(text, undoubled(word) or word) or unknown
        for spelling in respellings(word):
            if token := self._listed(text, spelling) or self._with_ending(text, spelling):
                return token
        return unknown

    def _with_ending(self, text: str, word: str) -> Token | None:
        for name in (*singulars(word), f"{word}s"):
            if name in self._subjects:
                return Token(Role.SUBJECT, text, name, word, via=Via.SUBJECT)
        for ending, marker in (("er", MORE), ("est", _MOST)):
            for stem in stems(word, ending):
                token = self._listed(text, stem if stem != "light" else "bright")
                if token and self._has_degrees(token):
                    return replace(token, marker=marker)
        for stem in stems(word, *ENDINGS):
            token = self._listed(text, stem)
            if token and token.role is Role.COLOUR and word.endswith(("ish", "s")):
                return token
            if token and token.role is Role.MOOD and self._takes_ending(token, word):
                return token
        return None

    def _has_degrees(self, token: Token) -> bool:
        """Tells whether the word has a comparative.

        Keeps "player" from being more of "play", and "number" of "numb".
        """
        if token.word == "numb":
            return False
        if token.role is not Role.MOOD:
            return token.role is Role.COLOUR
        return len(token.word) <= 8 and "adj" in self._parts_of_speech(token)

    def _takes_ending(self, token: Token, word: str) -> bool:
        """Tells whether the word keeps its mood with this ending.

        An adjective with a verb's or a noun's ending is a thing: "flats", "clearing".
        """
        if word.endswith(("ly", "ness", "ish")):
            return True
        return token.word not in _NOT_STEMS

    def _parts_of_speech(self, token: Token) -> set[str]:
        entries = self._lexicon.entries
        return {entries[self._lexicon.row(sense.word)].pos or "adj" for sense in token.senses}


def _allusions(written: str, plain: str) -> list[Allusion]:
    """Finds the references, with those whose names are everyday words but for their capitals."""
    found = find_allusions(plain)
    for name in _CAPITALISED.finditer(written):
        if not any(each.start < name.end() and name.start() < each.end for each in found):
            invoked = f"think {name[0].lower()}"
            found += [
                Allusion(*name.span(), each.reference)
                for each in find_allusions(invoked)
                if (each.start, each.end) == (0, len(invoked))
            ]
    return sorted(found, key=lambda each: each.start)
