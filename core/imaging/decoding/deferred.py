"""Gives the formats that Pillow does not read the shape of an opened Pillow image."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from core.imaging.decoding.colour import deep_space, painted

SAMPLES_A_SIDE = 2
"""Of each pixel that is made from a deep picture; converting all is slow."""
_MOST_OVERSHOOT = 64
"""Floats do not say what is white: 1, 255 and 65535 are all in use. HDR passes 1 by a few stops."""


class Deferred(Image.Image):
    """A picture of known size, whose pixels `read` decodes when they are first needed.

    `read` is told how many rows and columns may stand for one, and may return a smaller picture.
    That picture's `info` replaces this one's.
    """

    def __init__(
        self,
        format: str,
        size: tuple[int, int],
        read: Callable[[int], Image.Image],
        *,
        cost: float,
        has_alpha: bool = False,
        lossless: bool = True,
    ) -> None:
        super().__init__()
        self.format, self._size, self._mode = format, size, "RGBA" if has_alpha else "RGB"
        self.cost = cost
        """Bytes a pixel at the peak of `read`."""
        self.lossless = lossless
        self._read: Callable[[int], Image.Image] | None = read
        self._step = 1

    def draft(self, mode: str | None, size: tuple[int, int] | None) -> None:
        self._step = max(1, min(self.size) // (SAMPLES_A_SIDE * min(size or self.size)))

    def load(self) -> Any:
        if read := self._read:
            self._read, image = None, read(self._step)
            self.im, self._size, self._mode = image.im, image.size, image.mode
            self.info = image.info
        return super().load()


def white_of(peak: float) -> float:
    """Guesses the level of white in samples whose type does not tell it, from the brightest."""
    return 1 if peak <= _MOST_OVERSHOOT else 255 if peak < 1024 else max(peak, 65535)


def from_samples(
    samples: NDArray[Any], white: float, mode: str, info: dict[Any, Any], step: int
) -> Image.Image:
    """Makes an 8-bit picture from rows of pixels of any depth, with `info` for its colours."""
    space = deep_space(info) if mode in ("L", "LA", "RGB", "RGBA") else None
    if space or samples.dtype != np.uint8:
        samples = samples[::step, ::step]
    image = painted(samples, white, mode, space)
    image.info = info | {"icc_profile": None, "space": None} if space else info
    return image
