"""Says in plain words what a picture, or a taste, is like."""

from collections.abc import Sequence

from bot.texts import say
from bot.texts.wording import TONES, sign
from core.analysis.looks import Trait
from core.analysis.mood import NEUTRAL
from core.models.anchors import SUBJECTS
from core.search import Profile
from lexicon.mood import AROUSAL, PLEASURE
from lexicon.query import Language


def described(traits: Sequence[Trait], language: Language) -> str:
    """One or two traits as a phrase, such as "light and uncluttered"."""
    first, *rest = (_phrase(trait, language) for trait in traits)
    return say(language, "traits.both", first=first, second=rest[0]) if rest else first


def sentence(profile: Profile, language: Language) -> str:
    """What a photo feels and looks like."""
    pleasure, arousal = (sign(profile.mood[axis], NEUTRAL) for axis in (PLEASURE, AROUSAL))
    feeling = say(language, f"traits.feeling_{TONES.get((pleasure, arousal), 'even')}")
    if not profile.looks:
        return say(language, "traits.feels", feeling=feeling)
    looks = described(profile.looks, language)
    return say(language, "traits.feels_and_looks", feeling=feeling, looks=looks)


def _phrase(trait: Trait, language: Language) -> str:
    if trait.name in SUBJECTS:
        subject = say(language, f"traits.{trait.name}")
        return say(language, "traits.with" if trait.high else "traits.without", subject=subject)
    return say(language, f"traits.{trait.name}_{'high' if trait.high else 'low'}")
