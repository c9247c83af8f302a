"""Ways to tell which downloads fit the text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from core.gather.request import Filter, GatherError, Request
from lexicon.mood import Floats

Mask = NDArray[np.bool_]

BEST_WITHOUT_MODEL = Filter.COLLECTOR


@dataclass(frozen=True)
class Encoders:
    """The picture and text encoders that the model filter needs."""

    picture: Callable[[Image.Image], Floats]
    text: Callable[[Sequence[str]], Floats]


class RelevanceFilter(Protocol):
    """Tells which downloads fit the text."""

    sample_size: int
    """How many pictures it wants to see before it is trusted."""

    def describe(self, image: Image.Image) -> Floats: ...

    def select(self, features: Sequence[Floats], strong: Mask) -> Mask:
        """Marks the pictures that fit. They come in the source's order, with `strong` first."""


class NoFilter:
    """Keeps every download."""

    sample_size = 0

    def describe(self, image: Image.Image) -> Floats:
        return np.empty(0, np.float32)

    def select(self, features: Sequence[Floats], strong: Mask) -> Mask:
        return np.ones_like(strong)


def make_filter(request: Request, encoders: Encoders | None) -> RelevanceFilter:
    match request.filter or (Filter.MODEL if encoders else BEST_WITHOUT_MODEL):
        case Filter.NONE:
            return NoFilter()
        case Filter.COLLECTOR:
            from core.gather.filters.collector import CollectorFilter

            return CollectorFilter()
        case Filter.REGIONS:
            from core.gather.filters.regions import RegionFilter

            return RegionFilter()
        case Filter.MODEL:
            from core.gather.filters.model import ModelFilter

            if encoders is None:
                raise GatherError("filter_needs_model")
            return ModelFilter(request.search_text, encoders)
