"""Tokens to terms, word by word: the reading that is exact about degree and negation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from lexicon.mood import PLEASURE, Mood
from lexicon.parse import context
from lexicon.parse.comparisons import mark_comparisons, mark_swaps
from lexicon.parse.composition import ONE_KIND, weighted
from lexicon.parse.grammar import ATTRIBUTES, COOL, LESS, Role
from lexicon.parse.guessing import Guesser, Setting
from lexicon.parse.opposites import opposite_word, pole_of
from lexicon.parse.segmentation import IDIOM_LENGTH
from lexicon.parse.syntax import CONTENT, Mention, parse
from lexicon.parse.tokens import Token, Tokeniser
from lexicon.query import Denial, Term, Via
from lexicon.script import is_chinese, joined
from lexicon.unknown.meanings import MoodEstimator
from lexicon.unknown.translation import translate
from lexicon.vocabulary import glossary
from lexicon.vocabulary.lexicon import Lexicon

MAX_GUESSES = 8
"""Unknown words past these are left out, as each may cost a call to the model."""
TEMPERED_PLEASURE = 0.2
"""What "not too lively" keeps of the word's pleasure; set by eye."""


@dataclass(frozen=True)
class Phrase:
    """The terms of a run of tokens."""

    terms: tuple[Term, ...]
    refines: bool
    unread: tuple[str, ...]
    """The words that nothing could be made of."""


class PhraseParser:
    """Reads tokens by the grammar, guessing at the words that no table lists."""

    def __init__(self, lexicon: Lexicon, tokeniser: Tokeniser, estimator: MoodEstimator) -> None:
        self._lexicon = lexicon
        self._tokeniser = tokeniser
        self._estimator = estimator
        self._in_english = lru_cache(2048)(estimator.in_english)
        self._guess = lru_cache(2048)(Guesser(lexicon, tokeniser, estimator))

    def __call__(
        self, tokens: Sequence[Token], guesses: int = MAX_GUESSES, *, is_dislike: bool = False
    ) -> Phrase:
        """`is_dislike` says that the words are known to be about something unwanted."""
        tokens = context.reclassify_lone_word(mark_swaps(tokens), self._tokeniser)
        tokens = context.mark_accents(tokens)
        tokens = context.reclassify_good_and_bad(tokens, self._tokeniser)
        tokens = self._guessed(context.drop_false_nouns(context.drop_purposes(tokens)), guesses)
        unread = tuple(t.text for t in tokens if t.role is Role.STOP and t.word.isalpha())
        if _is_gibberish(tokens):
            return Phrase((), False, unread)
        tokens = mark_comparisons(context.reclassify_function_words(tokens, self._tokeniser))
        mentions = parse(context.join_lists(context.drop_complaint(tokens)))
        refines = bool(mentions) and all(m.changes or m.excess for m in mentions)
        terms: list[Term] = []
        for at, mention in enumerate(mentions):
            unwanted = is_dislike or (mention.excluded and mentions[max(at - 1, 0)].excluded)
            if mention.described and unwanted and not mention.tokens[0].is_look:
                terms += self._one_kind(terms.pop(), self._subject(mention.tokens))
            elif (is_dislike or mention.excluded) and _only_sizes(mentions[at : at + 3]):
                continue
            else:
                terms += self._terms(mention)
        return Phrase(tuple(terms), refines, unread)

    def word_for(self, text: str, english: str) -> Term:
        """Returns the term for a text that comes to this English lexicon word."""
        term = self._in_language_of(Term(text, "", Via.SIMILAR), english)
        return weighted(replace(term, text=f"“{text}”", via=Via.SIMILAR), 1)

    def _one_kind(self, quality: Term, thing: Term) -> list[Term]:
        """Reads a dislike of "fierce animals" or "pink roses", which is none of animals or pink."""
        if quality.senses:
            name = self._lexicon.name(quality.senses[0].word, "en")
            name = quality.match if quality.match.isascii() else name
        else:
            name = glossary.colour_name(quality.match)
        kind = replace(
            thing,
            text=joined([quality.text, *"的" * (len(quality.text) == 1), thing.text]),
            match=f"{name} {thing.match}".strip(),
            denial=Denial.EXCLUDED,
        )
        return [quality, weighted(kind, -ONE_KIND)] if quality.senses else [weighted(kind, -1)]

    def _guessed(self, tokens: Sequence[Token], limit: int) -> list[Token]:
        known: list[Token] = []
        tried: set[str] = set()
        alone = _is_one_word(tokens)
        for token in tokens:
            if token.role is not Role.UNKNOWN:
                known.append(token)
                continue
            guess = None
            if token.word in tried or (len(tried) < limit and not token.word.isdigit()):
                tried.add(token.word)
                setting = Setting.ALONE if alone else Setting.AMONG_OTHERS
                if known and _grades(known[-1]):
                    setting = Setting.GRADED
                guess = self._guess(Token(Role.UNKNOWN, "", token.word), setting)
            if guess and guess.doubtful and is_chinese(guess.word) and not translate(guess.word):
                guess = None
            # A word that is left out must not hand its negator on to the next one.
            role = Role.FILLER if token.word.isdigit() else Role.STOP
            known.append(replace(guess, text=token.text) if guess else replace(token, role=role))
        return known

    def _terms(self, mention: Mention) -> Iterator[Term]:
        head = mention.tokens[-1]
        if mention.role is Role.SUBJECT:
            term = self._subject(mention.tokens)
        elif mention.changes and head.word in COOL:
            term = self._word(self._tokeniser.word(head.text, COOL[head.word]))
        else:
            term = self._word(head)
        weight = mention.weight
        if mention.reversed and term.senses:
            yield weighted(self._in_language_of(term, opposite_word(term.senses, self._lexicon)), 1)
            weight = LESS
        term = replace(
            term,
            plain=_plain(term.plain, mention),
            excess=mention.excess,
            denial=mention.denial,
            replaces=mention.replaces,
        )
        yield weighted(term, weight)
        if weight > 0 and head.is_look and not term.senses:
            yield from self._moods_of(term)

    def _moods_of(self, look: Term) -> Iterator[Term]:
        """Yields a reference's mood words as hints, in the language that named it."""
        for name in look.reference.moods if look.reference else ():
            hint = self._in_language_of(look, name)
            yield weighted(replace(hint, optional=True, origin=look.match), 1)

    def _word(self, token: Token) -> Term:
        term = Term(token.text, token.match, token.via, senses=token.senses, plain=token.mood)
        if not token.senses or token.reference:
            return replace(term, reference=token.reference)
        if token.word != token.senses[0].word and token.via is not Via.SIMILAR:
            term = replace(term, plain=self._in_english(token.match))
        return replace(term, pole=pole_of(token.senses, self._lexicon))

    def _in_language_of(self, term: Term, english: str) -> Term:
        """Returns the term for an English lexicon word, in Chinese if `term` was written so."""
        word = self._lexicon.senses(english)[0].word if is_chinese(term.text) else english
        token = Token(Role.UNKNOWN, word, word.replace("-", " "))
        return self._word(self._tokeniser.as_mood(token) or token)

    def _subject(self, tokens: Sequence[Token]) -> Term:
        text, english = joined([token.text for token in tokens]), _in_english(tokens)
        moods = [token.mood for token in tokens if token.mood is not None]
        names = (token.word for token in tokens if token.role is Role.SUBJECT)
        moods += [rated.mood for rated in map(self._estimator.rated, names) if rated]
        strongest = max(moods, key=lambda mood: float(mood @ mood), default=None)
        return Term(
            text,
            english or joined([token.word for token in tokens]),
            Via.SUBJECT,
            plain=strongest,
            reference=tokens[0].reference if len(tokens) == 1 else None,
            untranslated=not english,
        )


def _only_sizes(mentions: Sequence[Mention]) -> bool:
    """Tells whether the first of three is the "big" of "no big pink roses"."""
    is_size = mentions[0].role is Role.MOOD and mentions[0].tokens[0].word in ATTRIBUTES
    return is_size and len(mentions) > 2 and mentions[2].described


def _in_english(tokens: Sequence[Token]) -> str | None:
    """Translates a subject, leaving out the parts that no dictionary has.

    The picture model answers Chinese that it does not know with Chinese-looking pictures.
    """
    names = [t.match or t.word for t in tokens if t.role is not Role.LINK or t.word.isascii()]
    if any(map(is_chinese, names)):
        whole = len(tokens) > 1 and translate(joined([token.word for token in tokens]))
        if whole and not any(token.reference for token in tokens):
            return whole
        names = [english for name in names if (english := _translated(name))]
    return " ".join(names) or None


def _translated(name: str) -> str | None:
    return translate(name) if is_chinese(name) else name


def _is_one_word(tokens: Sequence[Token]) -> bool:
    """Tells whether the tokens hold one word, or may be the pieces of one idiom."""
    words = [token for token in tokens if token.role in (*CONTENT, Role.UNKNOWN)]
    is_short = sum(len(token.word) for token in tokens) <= IDIOM_LENGTH
    return len(words) == 1 or (is_short and all(t.role is not Role.SUBJECT for t in words))


def _is_gibberish(tokens: Sequence[Token]) -> bool:
    """Tells whether no token is a real word.

    Beside letters that cannot be a word, what might have been a name is more of the same.
    """
    unread = any(t.role is Role.STOP and t.word.isalpha() and len(t.word) > 2 for t in tokens)
    return unread and all(token.doubtful for token in tokens if token.role in CONTENT)


def _plain(mood: Mood | None, mention: Mention) -> Mood | None:
    """Returns the mood before degree and negation.

    Whoever asks for "not too lively" still wants a pleasant picture.
    """
    if mood is not None and mention.role is Role.MOOD and mention.tempered and mood[PLEASURE] > 0:
        mood = mood.copy()
        mood[PLEASURE] *= TEMPERED_PLEASURE
    return mood


def _grades(before: Token) -> bool:
    """Tells whether a token marks the next word as a quality.

    In "more dogs" and "not dogs" the word is still a thing; in 不体面 it is not.
    """
    if before.role is Role.NEGATOR:
        return before.word == "不"
    return before.role is Role.DEGREE and (
        before.word in ("更", "更加", "更为") or not (before.marker and before.marker.compares)
    )
