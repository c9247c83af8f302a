"""How much each cue counts. Zhong et al. (2007) found that no fixed weights suit all queries."""

from collections import Counter
from collections.abc import Mapping
from typing import TypeAlias

import numpy as np

from core.ranking.likeness import cues
from core.ranking.likeness.aspects import Aspect
from core.ranking.likeness.cues import Cue

Weights: TypeAlias = Mapping[Cue, float]

FEELS_ALIKE: Weights = {cues.MOOD: 0.25, cues.EMBEDDING: 0.6, cues.PALETTE: 0.15}
BY_ASPECT: Mapping[Aspect, Weights] = {
    Aspect.MOOD: {cues.MOOD: 0.5, cues.EMBEDDING: 0.5},
    Aspect.COLOUR: {cues.PALETTE: 0.5, cues.COLOUR_STRUCTURE: 0.5},
    Aspect.LAYOUT: {cues.COLOUR_LAYOUT: 0.65, cues.EDGE_HISTOGRAM: 0.35},
    Aspect.TEXTURE: {cues.TEXTURE: 0.65, cues.EDGE_HISTOGRAM: 0.25, cues.EMBEDDING: 0.1},
    Aspect.CONTENT: {cues.EMBEDDING: 1.0},
}

SHARPNESS = 3.0
# People often mean the subject, while a few pictures often share a layout by chance.
_HEAD_START = {cues.EMBEDDING: 0.4, cues.COLOUR_LAYOUT: -0.4}
_NEGLIGIBLE = 0.05
_WORTH_NAMING = 0.5


def adaptive(agreements: Mapping[Cue, float]) -> Weights:
    """From how much nearer the examples lie to each other than to the library, by each cue."""
    claims = {cue: value + _HEAD_START.get(cue, 0) for cue, value in agreements.items()}
    best = max(claims.values())
    weights = {cue: float(np.exp(SHARPNESS * (claim - best))) for cue, claim in claims.items()}
    return {cue: weight for cue, weight in weights.items() if weight >= _NEGLIGIBLE}


def leading_aspects(weights: Weights) -> tuple[Aspect, ...]:
    totals: Counter[Aspect] = Counter()
    for cue, weight in weights.items():
        totals[cue.aspect] += round(100 * weight)
    leaders = totals.most_common(2)
    return tuple(aspect for aspect, total in leaders if total >= _WORTH_NAMING * leaders[0][1])
