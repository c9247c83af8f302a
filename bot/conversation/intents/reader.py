"""A message and the screen that it was written on, to a Reading."""

from collections import defaultdict
from dataclasses import dataclass

from bot.conversation.intents.arguments import Arguments, arguments
from bot.conversation.intents.board_words import stated
from bot.conversation.intents.classifier import Classifier, shipped
from bot.conversation.intents.labels import Label, Screen, label_of, odds_of
from lexicon.unknown.meanings import Encode

SURE = 0.35
"""Below this probability the best label is wrong more often than right, on held-out messages."""
SURE_TO_DISCARD = 0.6
"""For the labels that take something away, where a mistake costs more than a question."""
DISCARDING = (Label.HIDE, Label.RESTART, Label.BOARD_CLEAR, Label.BOARD_REMOVE)
THIRD_CHOICE = 0.08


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
        self._encode = encode
        self._classifier = classifier

    def read(self, text: str, screen: Screen) -> Reading:
        if screen is not Screen.CAPTION and (label := stated(text, screen)):
            return Reading(label, arguments(text, label))
        likelihoods = self.likelihoods(text, screen)
        best, second, third = [*likelihoods, Label.SEARCH, Label.SEARCH][:3]
        needed = SURE_TO_DISCARD if best in DISCARDING else SURE
        # A search can be undone, and a caption's photo is answered whichever way it is read.
        if likelihoods[best] >= needed or best is Label.SEARCH or screen is Screen.CAPTION:
            return Reading(best, arguments(text, best))
        if screen is Screen.GROUP:
            return Reading(Label.CHATTER, Arguments())
        choices = (best, second, third) if likelihoods[third] >= THIRD_CHOICE else (best, second)
        return Reading(best, arguments(text, best), choices)

    def likelihoods(self, text: str, screen: Screen) -> dict[Label, float]:
        """The probability of each label that the screen allows, likeliest first."""
        if not text.strip():
            wordless = {Screen.CAPTION: Label.PROFILE, Screen.GROUP: Label.CHATTER}
            return {wordless.get(screen, Label.SEARCH): 1.0}
        totals: defaultdict[Label, float] = defaultdict(float)
        classify = self._classifier or shipped(with_encoder=self._encode is not None)
        for kind, probability in classify(text, self._encode).items():
            totals[label_of(kind, screen)] += probability * odds_of(kind, screen)
        total = sum(totals.values())
        return {
            label: totals[label] / total
            for label in sorted(totals, key=totals.__getitem__, reverse=True)
        }
