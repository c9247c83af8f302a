"""Loads the pixels that stand for a file: an animation's telling frame, or what a cut JPEG has."""

import re
from contextlib import suppress
from itertools import count

import numpy as np
from PIL import Image, JpegImagePlugin

from core.imaging.decoding.limits import PictureError, Unreadable

# Set by judgement.
_MOST_MISSING = 0.1
_FAINT = 24
"""The spread of levels under which a first frame may be the start of a fade."""
_LARGEST_FRAME = 4_200_000
_PIXELS_SEARCHED = 100_000_000
_FRAMES_SEARCHED = 300
_GLANCE = 32, 32

_BLOCK_ROWS = 16
_SCAN = re.compile(rb"\xff\xda\0\x08\x01(.).[\x01-\x3f]\x3f[\x00\x10]", re.DOTALL)
"""Starts the scan of a progressive JPEG that completes one component."""


def loaded(image: Image.Image) -> Image.Image:
    """Decodes an opened picture. The result is `image` itself unless it had to be mended."""
    if isinstance(image, JpegImagePlugin.JpegImageFile):
        return _jpeg(image)
    if starts_faint(image):
        return _telling_frame(image)
    image.load()
    return image


def is_searched(image: Image.Image) -> bool:
    """Whether it is an animation, and small enough for its later frames to be looked at."""
    return (
        image.format in ("GIF", "PNG", "WEBP", "AVIF")
        and image.width * image.height <= _LARGEST_FRAME
        and getattr(image, "is_animated", False)
    )


def starts_faint(image: Image.Image) -> bool:
    """Whether it is an animation for which a later frame may stand. It decodes the first."""
    return is_searched(image) and _spread(image) < _FAINT


def _telling_frame(image: Image.Image) -> Image.Image:
    """The first frame, unless a later one has twice its spread of levels."""
    most = first = _spread(image)
    opening = best = image.copy()
    frames = min(_FRAMES_SEARCHED, _PIXELS_SEARCHED // (image.width * image.height))
    with suppress(Exception):  # The end, or damage that spoils no earlier frame.
        for number in count(1):
            image.seek(number)
            if number > frames or image.size != opening.size:
                break
            if (spread := _spread(image)) > 1.01 * most:
                best, most = image.copy(), spread
    return best if most > 2 * first else opening


def _spread(frame: Image.Image) -> float:
    pixels = np.asarray(frame.resize(_GLANCE, Image.Resampling.NEAREST).convert("RGBA"), float)
    return float(((255 - pixels[..., :3]) * pixels[..., 3:] / 255).std())  # As seen over white.


def _jpeg(image: JpegImagePlugin.JpegImageFile) -> Image.Image:
    """Supplies a missing end marker, and cuts off the few rows that the file may lack."""
    stream, is_cut = image.fp, False
    assert stream

    def read(length: int) -> bytes:
        nonlocal is_cut
        if (data := stream.read(length)) or is_cut:
            return data
        is_cut = True
        return b"\xff\xd9"

    image.load_read = read  # type: ignore[method-assign, assignment]
    image.load()
    if not is_cut:
        return image
    if image.info.get("progressive"):
        stream.seek(0)
        if len(set(_SCAN.findall(stream.read()))) < image.layers:
            raise PictureError(Unreadable.DAMAGED)
        return image
    # The decoder leaves middle grey where it has no data.
    edge = np.asarray(image.crop((image.width - 1, 0, image.width, image.height)), int)
    has_data = np.abs(edge.reshape(image.height, -1) - 127.5).max(axis=1) > 1
    rows = int(np.flatnonzero(has_data).max(initial=-1)) + 1
    if rows == image.height:
        return image
    if rows < (1 - _MOST_MISSING) * image.height:
        raise PictureError(Unreadable.DAMAGED)
    # The last blocks that were begun are spoilt too.
    spoilt = _BLOCK_ROWS // (image.decoderconfig or (1,))[0]
    return image.crop((0, 0, image.width, max(1, rows - spoilt)))
