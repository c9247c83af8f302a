"""A message and the screen that it was written on, to a Reading."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

from bot.conversation.intents import board_words
from bot.conversation.intents.arguments import MAX_FOLLOW_UP, Arguments, arguments
from bot.conversation.intents.classifier import Classifier, shipped
from bot.conversation.intents.cues import MAX_CLAUSES, cues
from bot.conversation.intents.features import excerpt
from bot.conversation.intents.labels import ASIDES, WITH_A_TOPIC, Label, Screen, label_of, odds_of
from bot.conversation.intents.pointing import clause_spans, marked, mentions
from lexicon.unknown.meanings import Encode

SURE = 0.35
"""Below this probability the best label is wrong more often than right, on held-out messages."""
SURE_TO_DISCARD = 0.6
"""For the labels that take something away, where a mistake costs more than a question."""
DISCARDING = (Label.HIDE, Label.RESTART, Label.BOARD_CLEAR)
THIRD_CHOICE = 0.08
SURE_OF_A_PART = 0.6
"""To take a clause for an aside, or some words for a name or note. Set on development jobs."""


@dataclass(frozen=True)
class Reading:
    """What a typed message was taken to mean."""

    label: Label
    """The likeliest reading."""
    arguments: Arguments
    choices: tuple[Label, ...] = ()
    """When unsure, two or three labels to ask about instead of acting, likeliest first."""

    @property
    def name(self) -> str:
        """As `moodlens chat --json` reports it."""
        return "ask" if self.choices else self.label.intent


class IntentReader:
    """Reads a typed message as a label and its arguments."""

    def __init__(self, encode: Encode | None, classifier: Classifier | None = None) -> None:
        """`encode` is the full engine's MeaningEncoder, or None for the colour engine."""
        # One message is scored several times over: whole, by clause, and for its arguments.
        self._kinds = lru_cache(4 * MAX_CLAUSES)(
            lambda text: (classifier or shipped(with_encoder=encode is not None))(text, encode)
        )

    def read(self, text: str, screen: Screen) -> Reading:
        if screen is not Screen.CAPTION and (label := self._stated(text, screen)):
            return Reading(label, self.arguments(text, label, screen))
        likelihoods = self.likelihoods(text, screen)
        best, second, third = [*likelihoods, Label.SEARCH, Label.SEARCH][:3]
        needed = SURE_TO_DISCARD if best in DISCARDING else SURE
        # A search can be undone, and a caption's photo is answered whichever way it is read.
        if likelihoods[best] >= needed or best is Label.SEARCH or screen is Screen.CAPTION:
            return Reading(best, self.arguments(text, best, screen))
        if screen is Screen.GROUP:
            return Reading(Label.CHATTER, Arguments())
        choices = (best, second, third) if likelihoods[third] >= THIRD_CHOICE else (best, second)
        return Reading(best, self.arguments(text, best, screen), choices)

    def arguments(self, text: str, label: Label, screen: Screen) -> Arguments:
        """What a message gives the handler of a label, leaving out its asides."""
        if label in (Label.SEARCH, Label.BOARD_NOTE, Label.BOARD_RENAME):
            return arguments(text, label)
        if (kind := WITH_A_TOPIC.get(label)) and len(text) <= MAX_FOLLOW_UP:
            kinds = self._on_screen(text, screen)
            if 2 * kinds.get(kind, 0) < sum(
                kinds[k] for k in kinds if label_of(k, screen) is label
            ):
                return arguments(self._request(text), label, has_topic=False)
            return arguments(text, label)
        return arguments(self._request(text), label)

    def likelihoods(self, text: str, screen: Screen) -> dict[Label, float]:
        """The probability of each label that the screen allows, likeliest first."""
        if not text.strip():
            wordless = {Screen.CAPTION: Label.PROFILE, Screen.GROUP: Label.CHATTER}
            return {wordless.get(screen, Label.SEARCH): 1.0}
        totals: defaultdict[Label, float] = defaultdict(float)
        for kind, probability in self._on_screen(text, screen).items():
            totals[label_of(kind, screen)] += probability
        return dict(sorted(totals.items(), key=lambda item: -item[1]))

    def _on_screen(self, text: str, screen: Screen) -> dict[str, float]:
        """The probability of each kind, going by the whole message and by its request alone."""
        whole, request = self._kinds(text), self._kinds(self._request(text))
        # What is left of a remark is apt to look like a search, as any unknown words do.
        request = whole if max(request, key=request.__getitem__) == "search" else request
        signs = cues(excerpt(text))
        odds = {
            kind: (whole[kind] + request[kind]) * odds_of(kind, screen, signs) for kind in whole
        }
        total = sum(odds.values())
        return {kind: each / total for kind, each in odds.items()}

    def _request(self, text: str) -> str:
        """The message without clauses such as "the meeting is at ten", unless that is all of it."""
        typed, plain = board_words.aligned(text[: MAX_FOLLOW_UP + 1])
        spans = clause_spans(plain)
        if len(text) > MAX_FOLLOW_UP or not 1 < len(spans) <= MAX_CLAUSES:
            return text
        asked = [typed[a:b].strip() for a, b in spans if not self._is_aside(plain[a:b].strip())]
        # In "yes! number 2", the seeming aside is the message.
        says_something = re.search(r"[^\W\d]", marked(excerpt(" ".join(asked))))
        return ", ".join(asked) if says_something and len(asked) < len(spans) else text

    def _is_aside(self, clause: str) -> bool:
        kinds = self._kinds(clause)
        return not mentions(clause) and sum(kinds.get(k, 0) for k in ASIDES) >= SURE_OF_A_PART

    def _stated(self, text: str, screen: Screen) -> Label | None:
        """The label of a message in which a name, note or brief might outvote the request."""
        if label := board_words.stated(text):
            return label
        for label, request in board_words.without_own_words(text):
            likelihoods = self.likelihoods(request, screen)
            if likelihoods.get(label, 0) >= SURE_OF_A_PART:
                return label
        return None
