"""Text to a Query."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from lexicon import context, dictionaries
from lexicon.composition import compose, weighted
from lexicon.errors import Problem
from lexicon.grammar import Role
from lexicon.guessing import Guesser
from lexicon.meanings import Encode, Meanings
from lexicon.mood import PLEASURE, Mood
from lexicon.query import Language, Query, Term, Via
from lexicon.script import is_chinese, language_of, length_of, normalise
from lexicon.syntax import CONTENT, Mention, parse
from lexicon.tokens import Token, Tokeniser
from lexicon.vocabulary import Lexicon

MAX_QUERY_LENGTH = 4096
MAX_GUESSES = 8
"""Unknown words past these are left out, as each may cost a call to the model."""
TEMPERED_PLEASURE = 0.2
SUGGESTIONS = 6
STARTERS = ("浪漫", "宁静", "温馨", "孤独", "神秘", "欢快", "复古", "壮观")


class Reader:
    def __init__(self, lexicon: Lexicon, encode: Encode | None) -> None:
        self.lexicon = lexicon
        self._tokeniser = Tokeniser(lexicon)
        self._meanings = Meanings(lexicon, encode)
        self._in_english = lru_cache(2048)(self._meanings.in_english)
        self._guess = lru_cache(2048)(Guesser(lexicon, self._tokeniser, self._meanings))

    def read(self, text: str, *, guessing: bool = True) -> Query:
        """Without `guessing`, which may call the model, an unknown word is taken for a subject."""
        if (length := length_of(text)) > MAX_QUERY_LENGTH:
            raise Problem("text_too_long", length=length, limit=MAX_QUERY_LENGTH)
        tokens = context.with_lone_word(self._tokeniser(text), self._tokeniser)
        tokens = context.with_spirits(tokens, self._tokeniser)
        tokens = context.without_purposes(tokens)
        tokens = self._guessed(tokens if guessing else list(map(_unguessed, tokens)))
        tokens = context.with_double_duty(tokens, self._tokeniser)
        mentions = parse(context.with_lists(context.without_complaint(tokens)))
        refines = bool(mentions) and all(m.changes or m.excess for m in mentions)
        return compose(text, map(self._term, mentions), refines=refines)

    def suggest(self, text: str, language: Language) -> list[str]:
        """Mood words to try: those that the text may have been heading for, then a varied few."""
        found: list[str] = []
        for word in normalise(text[:MAX_QUERY_LENGTH]).split()[:3]:
            found += self.lexicon.complete(word[: 1 if is_chinese(word) else 4], 2)
        found = [word for word in found if language_of(word) == language and len(text) > 1]
        found += [self.lexicon.name(word, language) for word in STARTERS if word in self.lexicon]
        return list(dict.fromkeys(found))[:SUGGESTIONS]

    def knows(self, word: str) -> bool:
        """Without guessing."""
        return all(token.role is not Role.UNKNOWN for token in self._tokeniser(word))

    def warm(self) -> None:
        dictionaries.load()
        self._meanings.warm()
        self.read("兴高彩烈 peacful")

    def _guessed(self, tokens: Sequence[Token]) -> list[Token]:
        known: list[Token] = []
        tried: set[str] = set()
        for token in tokens:
            if token.role is not Role.UNKNOWN:
                known.append(token)
                continue
            guess = None
            if token.word in tried or (len(tried) < MAX_GUESSES and not token.word.isdigit()):
                tried.add(token.word)
                graded = bool(known) and _grades(known[-1])
                guess = self._guess(Token(Role.UNKNOWN, "", token.word), graded=graded)
            # A word that is left out must not hand its negator on to the next one.
            role = Role.FILLER if token.word.isdigit() else Role.STOP
            known.append(replace(guess, text=token.text) if guess else replace(token, role=role))
        return [] if _is_gibberish(known) else known

    def _term(self, mention: Mention) -> Term:
        head = mention.tokens[-1]
        if mention.role is Role.SUBJECT:
            term = self._subject(mention.tokens)
        else:
            plain = _plain(self._mood(head), mention)
            term = Term(head.text, head.match, head.via, senses=head.senses, plain=plain)
        return weighted(replace(term, excess=mention.excess, denial=mention.denial), mention.weight)

    def _mood(self, token: Token) -> Mood | None:
        if token.mood is None or token.word == token.senses[0].word or token.via is Via.SIMILAR:
            return token.mood
        return self._in_english(token.match)

    def _subject(self, tokens: Sequence[Token]) -> Term:
        text = _joined([token.text for token in tokens])
        english = [
            token.match or token.word
            for token in tokens
            if token.role is not Role.LINK or token.word.isascii()
        ]
        if any(map(is_chinese, english)):
            english = [token.word for token in tokens]
        moods = [token.mood for token in tokens if token.mood is not None]
        names = (token.word for token in tokens if token.role is Role.SUBJECT)
        moods += [rated.mood for rated in map(self._meanings.rated, names) if rated]
        strongest = max(moods, key=lambda mood: float(mood @ mood), default=None)
        return Term(text, _joined(english), Via.SUBJECT, plain=strongest)


def _unguessed(token: Token) -> Token:
    is_unknown = token.role is Role.UNKNOWN and not token.word.isdigit()
    return replace(token, role=Role.SUBJECT) if is_unknown else token


def _is_gibberish(tokens: Sequence[Token]) -> bool:
    """Beside letters that cannot be a word, what might have been a name is more of the same."""
    unread = any(t.role is Role.STOP and t.word.isalpha() and len(t.word) > 2 for t in tokens)
    return unread and all(token.doubtful for token in tokens if token.role in CONTENT)


def _plain(mood: Mood | None, mention: Mention) -> Mood | None:
    """Whoever asks for "not too lively" still wants a pleasant picture."""
    if mood is not None and mention.tempered and mood[PLEASURE] > 0:
        mood = mood.copy()
        mood[PLEASURE] *= TEMPERED_PLEASURE
    return mood


def _grades(before: Token) -> bool:
    """In "more dogs" and "not dogs" the word is still a thing; in 不体面 it is not."""
    if before.role is Role.NEGATOR:
        return before.word == "不"
    return before.role is Role.DEGREE and (
        before.word in ("更", "更加", "更为") or not (before.marker and before.marker.compares)
    )


def _joined(words: Sequence[str]) -> str:
    text = words[0]
    for word in words[1:]:
        text += word if is_chinese(text[-1]) and is_chinese(word[0]) else f" {word}"
    return text
