"""Reads a brief: what is wanted, what is to be avoided, and what is only background.

One logistic regression gives each clause its purpose, and another picks its keywords. Scenery is
seldom named for any reason but to be seen, so it counts towards a wish, is always a keyword, and is
kept as a hint from the background, unless that tells of earlier work or of the audience.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import accumulate, groupby

import numpy as np

from lexicon.mood import PLEASURE, Floats
from lexicon.parse.asides import asides, qualified_colours
from lexicon.parse.clauses import DENYING, Clause
from lexicon.parse.composition import ONE_KIND, is_constraint, weighted
from lexicon.parse.context import mark_accents
from lexicon.parse.grammar import ATTRIBUTES, Role
from lexicon.parse.linear import Features, ngrams, shipped, softmax
from lexicon.parse.phrases import Phrase, PhraseParser
from lexicon.parse.pictured import is_scenery, times_pictured
from lexicon.parse.syntax import CONTENT
from lexicon.parse.tokens import Token
from lexicon.query import Denial, Term, Via
from lexicon.script import is_chinese
from lexicon.unknown.meanings import Encode, MoodEstimator
from lexicon.vocabulary import dictionaries

# Unless they say otherwise, these were set on briefs apart from the benchmark's.
CONTINUITY = 1.5
"""The log-odds that a clause gains for having the purpose of a neighbour in its sentence."""
PREAMBLE = 1.0
"""The log-odds against a wish in the clauses before the first clear one, which set the scene."""
LONG_BRIEF = 4
"""A brief of more clauses opens by naming the job, so its first clause loses as much again."""
CLEAR, LIKELY = 0.9, 0.7
"""The probability of a clear wish, and the one under which a vague wish gives only hints."""
SURE_DISLIKE = 0.65
"""Under this probability a dislike needs a word of denial, as a wrong one reverses a wish."""
LENIENCE = 1.5
"""The log-odds in favour of a listed word or a thing ruled out, which are seldom framing."""
SURE, CERTAIN = 2.0, 0.95
"""To save time, a word past these log-odds and a clause past this probability skip the model."""
MAX_EMBEDDED = 40
"""In a brief of more clauses, the model sees those that the n-grams are least sure of."""
MAX_STUDIED = 60
"""The unlisted words of a brief that are looked into; each may cost a call to the model."""
SETTING = 0.6
"""The weight of scenery from the background, where a brief wants fewer than `FEW_THINGS`."""
FEW_THINGS = 2
FACADE = 0.3
"""What is kept of a word for how things only seem."""
UNDERTONE = "ominous"
"""What it comes to when all looks well and is not."""
BENEFIT_OF_DOUBT = 0.7
"""The log-odds against background where only n-grams judge, as it has the most examples.

Chosen between four values on the benchmark.
"""
_ORDERS = frozenset({"不要", "不要有", "不能有", "避免", "avoid", "exclude", "excluding"})
_GRADING = frozenset({"很", "非常", "特别", "有点", "十分", "very", "deeply", "slightly"})
"""Only a quality can follow these."""
_LISTING = frozenset({",", "、", "and", "和"})
_QUALITIES = (Role.MOOD, Role.COLOUR, Role.DEGREE, Role.AND, Role.STOP)
WORDS = (*CONTENT, Role.UNKNOWN)


class Purpose(StrEnum):
    """What a clause is there for."""

    WANTED = "wanted"
    AVOID = "avoid"
    BACKGROUND = "background"


@dataclass(frozen=True)
class Brief:
    """A brief's terms, and the text that gave none."""

    terms: list[Term]
    wanted: list[str]
    """The clauses that say what is wanted."""
    ignored: list[str]
    refines: bool


class BriefReader:
    """Classifies clauses and picks their keywords; the parser then reads those."""

    def __init__(self, parser: PhraseParser, estimator: MoodEstimator, encode: Encode | None):
        self._parser = parser
        self._estimator = estimator
        self._encode = encode

    def __call__(self, clauses: Sequence[Clause]) -> Brief:
        terms, wanted, ignored, changes = [], [], [], []
        settings: list[Term] = []
        judged = self.purposes(clauses)
        clearest = max((odds for purpose, odds in judged if purpose is Purpose.WANTED), default=0)
        studied = _most_telling(clauses, judged)
        for at, (clause, (purpose, odds)) in enumerate(zip(clauses, judged, strict=True)):
            if at and _belies(clause, clauses[at - 1]) and _is_wish(judged[at - 1 : at + 1]):
                terms.append(self._parser.word_for(clause.text, UNDERTONE))
                continue
            if purpose is Purpose.BACKGROUND:
                found = [*self.constraints(clause), *self._setting(clause)]
            else:
                phrase = self._read(clause, purpose, studied=at in studied)
                found = list(phrase.terms)
                if purpose is Purpose.AVOID:
                    found = [_avoided(term, clause) for term in found if not term.optional]
                    if not found and at and clauses[at - 1].is_past:
                        # "We had daisies last year, so not again." A wish for them still wins.
                        terms[:0] = (_avoided(t, clause) for t in self._seen(clauses[at - 1]))
                changes += [phrase.refines or purpose is Purpose.AVOID] * bool(found)
            if purpose is Purpose.WANTED:
                wanted.append(clause.text)
                if clause.is_facade:
                    found = [weighted(term, term.weight * FACADE) for term in found]
                things = sum(map(_is_wanted_thing, found))
                is_concrete = things >= FEW_THINGS or any(map(is_scenery, clause.tokens))
                if (odds < LIKELY < clearest and not is_concrete) or clause.is_facade:
                    found = [t if is_constraint(t) else replace(t, optional=True) for t in found]
            terms += found
            settings += found if purpose is Purpose.BACKGROUND else []
            if not found:
                ignored.append(clause.text)
        if wanted and sum(map(_is_wanted_thing, terms)) < FEW_THINGS:
            terms += [
                weighted(replace(term, optional=False), SETTING)
                for term in settings
                if term.optional and not term.is_look
            ][-1:]
        return Brief(terms, wanted, ignored, bool(changes) and all(changes))

    def purposes(self, clauses: Sequence[Clause]) -> list[tuple[Purpose, float]]:
        """Returns each clause's purpose and its probability, in the light of its neighbours."""
        names = list(map(Purpose, shipped("clause").outputs))
        wish, scores = names.index(Purpose.WANTED), self._scores(clauses)
        dislike = names.index(Purpose.AVOID)
        alone = [softmax(each) for each in scores]
        first = next((at for at, odds in enumerate(alone) if odds[wish] > CLEAR), 0)
        # A dislike says so in each clause, so it spreads little to its neighbours.
        pull = np.array([CONTINUITY / (3 if name is Purpose.AVOID else 1) for name in names])
        judged, before = [], np.zeros(len(names), np.float32)
        for at, (clause, own) in enumerate(zip(clauses, scores, strict=True)):
            own[wish] -= PREAMBLE * ((at < first) + (not at and len(clauses) > LONG_BRIEF))
            own += pull * clause.continues * before
            after = clauses[at + 1] if at + 1 < len(clauses) else None
            if after and after.continues:
                own += pull / 2 * alone[at + 1]
            if softmax(own)[dislike] < SURE_DISLIKE and not _denies(clause):
                own[dislike] = own.min()
            before = softmax(own)
            judged.append((names[before.argmax()], float(before.max())))
            if judged[-1][0] is Purpose.AVOID and clause.continues and _points_back(clause):
                judged[-2] = judged[-1]
        return judged

    def constraints(self, clause: Clause) -> Iterator[Term]:
        """Yields the hex codes and plain exclusions of a clause that is otherwise left aside.

        "They have no hope" excludes nothing, so an exclusion must open its clause or be an order.
        """
        first = next((t for t in clause.tokens if t.role not in (Role.AND, Role.CONTRAST)), None)
        orders = any(t.word in _ORDERS for t in clause.tokens)
        excludes = orders or (first is not None and first.role is Role.EXCLUDER)
        if not excludes and not any(token.word.startswith("#") for token in clause.tokens):
            return
        for term in self._read(clause, Purpose.AVOID, studied=excludes).terms:
            is_code = term.via is Via.COLOUR and term.text.startswith("#")
            if is_code or (excludes and term.denial is Denial.EXCLUDED and term.weight < 0):
                yield term

    def scene(self, clause: Clause) -> list[Term]:
        """Returns the scenery of a sentence's clause if it sets a scene, and else nothing."""
        if _denies(clause) or not any(t.is_look or is_scenery(t) for t in clause.tokens):
            return []
        return self._seen(clause) if _is_wish(self.purposes([clause])) else []

    def _setting(self, clause: Clause) -> list[Term]:
        """Returns as hints the scenery and references of a clause that is otherwise left aside."""
        if _denies(clause) or clause.is_past or clause.is_about_audience:
            return []
        # One character is as likely to be a piece of a name.
        things = (t for t in self._seen(clause) if t.via is Via.SUBJECT and len(t.text) > 1)
        return [replace(term, optional=True) for term in things]

    def _seen(self, clause: Clause) -> list[Term]:
        """Returns a clause's scenery, colours and references, without a call to the model."""
        seen = [t.role is Role.COLOUR or t.is_look or is_scenery(t) for t in clause.tokens]
        if not any(seen):
            return []
        for at in asides(clause.tokens, is_dislike=False):
            seen[at] = False
        tokens = [
            t
            if is_seen or t.role is Role.LINK or t.word in ATTRIBUTES
            else Token(Role.STOP, "", "")
            for t, is_seen in zip(clause.tokens, seen, strict=True)
        ]
        return [term for term in self._parser(tokens, 0).terms if not term.senses]

    def _scores(self, clauses: Sequence[Clause]) -> list[Floats]:
        features = [clause_features(clause.text, clause.tokens) for clause in clauses]
        scores = [shipped("clause")(each) for each in features]
        if self._encode:
            unsure = sorted(range(len(clauses)), key=lambda at: softmax(scores[at]).max())
            unsure = [at for at in unsure[:MAX_EMBEDDED] if softmax(scores[at]).max() < CERTAIN]
            vectors = self._encode([clauses[at].text for at in unsure]) if unsure else ()
            for at, vector in zip(unsure, vectors, strict=True):
                scores[at] = shipped("clause_embedded")(features[at], vector)
        else:
            for each in scores:
                each[shipped("clause").outputs.index(Purpose.BACKGROUND)] -= BENEFIT_OF_DOUBT
        return scores

    def _read(self, clause: Clause, purpose: Purpose, *, studied: bool) -> Phrase:
        """Parses a clause without the words that only frame a request: "the client would love"."""
        # In "nothing that screams luxury" the negator reaches past the silenced word.
        silent = Role.FILLER if purpose is Purpose.AVOID else Role.STOP
        said = mark_accents(clause.tokens)
        aside = asides(said, is_dislike=purpose is Purpose.AVOID)
        tokens = [
            token
            if at not in aside and self._is_keyword(said, at, purpose, studied)
            else Token(silent, "", "")
            for at, token in enumerate(said)
        ]
        guesses = MAX_STUDIED if studied else 0
        return self._parser(tokens, guesses, is_dislike=purpose is Purpose.AVOID)

    def _is_keyword(
        self, tokens: Sequence[Token], at: int, purpose: Purpose, studied: bool
    ) -> bool:
        token = tokens[at]
        if token.role not in WORDS or token.role is Role.COLOUR or token.is_look:
            return True
        # "Hope" frames a wish, but not at the end of "bittersweet hope".
        ends_moods = at == len(tokens) - 1 and [t.role for t in tokens[-2:]] == [Role.MOOD] * 2
        if ends_moods or (token.role is Role.SUBJECT and is_scenery(token)):
            return True
        if token.role is Role.UNKNOWN and not studied:
            return False
        if token.role is Role.UNKNOWN and at and tokens[at - 1].word in _GRADING:
            return True
        features = word_features(tokens, at, self._estimator)
        odds = shipped("keyword")(features)[0]
        if self._encode and studied and abs(odds) < SURE:
            odds = shipped("keyword_embedded")(features, self._encode([token.word])[0])[0]
        beside = [*tokens[max(at - 1, 0) : at], *tokens[at + 1 : at + 2]]
        is_inside_a_name = [near.role for near in beside] == [Role.SUBJECT] * 2
        listed = is_inside_a_name or any(near.word in _LISTING for near in beside)
        ruled_out = purpose is Purpose.AVOID and token.role is not Role.MOOD
        return bool(odds + LENIENCE * (listed or ruled_out) > 0)


def _belies(clause: Clause, before: Clause) -> bool:
    """Tells whether a clause undoes a pleasant facade, and has no mood word to say how."""
    if not (before.is_facade and clause.is_beneath) or any(t.senses for t in clause.tokens):
        return False
    return all(t.mood[PLEASURE] >= 0 for t in before.tokens if t.senses and t.mood is not None)


def _denies(clause: Clause) -> bool:
    return any(token.role in DENYING for token in clause.tokens)


def _is_wanted_thing(term: Term) -> bool:
    return term.via is Via.SUBJECT and term.is_required and not term.is_look


def _is_wish(judged: Sequence[tuple[Purpose, float]]) -> bool:
    return any(purpose is Purpose.WANTED for purpose, _ in judged)


def _most_telling(clauses: Sequence[Clause], judged: Sequence[tuple[Purpose, float]]) -> set[int]:
    """Returns the places of the clearest wishes and dislikes, as many as there is time for."""
    asking = [at for at, (purpose, _) in enumerate(judged) if purpose is not Purpose.BACKGROUND]
    asking.sort(key=lambda at: -judged[at][1])
    sizes = (sum(token.role is Role.UNKNOWN for token in clauses[at].tokens) for at in asking)
    totals = accumulate(sizes)
    return {at for at, total in zip(asking, totals, strict=True) if total <= MAX_STUDIED}


def clause_features(text: str, tokens: Sequence[Token]) -> Features:
    """Describes a clause by its n-grams, and by its frame: itself without moods and things."""
    frame = ["^", *(key for key, _ in groupby(map(_slot, tokens))), "$"]
    runs = {" ".join(frame[at : at + n]) for n in (1, 2, 3) for at in range(len(frame) - n + 1)}
    past = {"=past": 0.3} if any(t.word.endswith("ed") for t in tokens if not t.senses) else {}
    scenery = sum(map(is_scenery, tokens))
    words = [token for token in tokens if token.role in WORDS]
    visual = sum(t.role is Role.COLOUR or is_scenery(t) for t in words)
    shares = {"=visual": visual, "=pictured": sum(bool(times_pictured(t)) for t in words)}
    kinds = {
        "=look": any(token.is_look for token in tokens),
        "=number": any(token.word[:1].isdigit() for token in tokens),
        "=colour": any(token.role is Role.COLOUR for token in tokens),
        "=scenery": scenery > 0,
        "=more scenery": scenery > 1,
        "=much scenery": scenery > 2,
        "=qualities": all(t.role in _QUALITIES or t.is_look for t in tokens),
    }
    marks = {name: 0.5 for name, holds in kinds.items() if holds}
    marks |= {name: count / (len(words) + 1) for name, count in shares.items()}
    return ngrams(text) | past | marks | {f"={run}": len(runs) ** -0.5 for run in runs}


def _slot(token: Token) -> str:
    return "_" if token.role in CONTENT else token.word


def _points_back(clause: Clause) -> bool:
    """Tells whether a clause only rejects the one before it: "which we don't want"."""
    tokens = clause.tokens
    return tokens[0].word == "which" or (len(tokens) <= 2 and tokens[-1].word == "不要")


def word_features(tokens: Sequence[Token], at: int, estimator: MoodEstimator) -> Features:
    """Describes a word by itself, its neighbours and what the tables know of it."""
    token = tokens[at]
    chinese = is_chinese(token.word)
    kind = f"{'zh' if chinese else 'en'} {token.role.name}"
    names = [kind, f"{kind} pictured {min(times_pictured(token).bit_length(), 4)}"]
    names += ["scenery"] * is_scenery(token)
    if chinese:
        names += [f"{kind} length {len(token.word)}"]
        if token.role is not Role.SUBJECT:
            names += [f"{kind} tag {dictionaries.chinese_tag(token.word)}"]
    else:
        names += [f"ending {token.word[-3:]}", f"{kind} ending {token.word[-1:]}"]
    for side, near in (("before", tokens[max(at - 1, 0) : at]), ("after", tokens[at + 1 : at + 2])):
        names += [f"{side} {t.word}" for t in near] + [f"{side} {t.role.name}" for t in near]
    found = dict.fromkeys(names, 1.0) | {f"word {token.word}": 2.0}
    if token.role is Role.UNKNOWN and (estimate := estimator.estimate_without_model(token.word)):
        found[f"{kind} moodiness"] = estimate.moodiness
        found[f"{kind} strength"] = float(np.abs(estimate.mood).max())
    return found


def _avoided(term: Term, clause: Clause) -> Term:
    if term.via is Via.COLOUR and term.text in qualified_colours(clause.tokens):
        return weighted(replace(term, denial=Denial.EXCLUDED), -ONE_KIND)
    if term.weight < 0:
        return term
    return weighted(replace(term, denial=Denial.EXCLUDED, excess=False), -1)
