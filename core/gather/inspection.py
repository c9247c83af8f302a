"""A first look at a download: its format, its shape, and whether it was seen before."""

import io
from dataclasses import dataclass

import numpy as np
from PIL import Image

from core.gather.report import Reason
from core.imaging.decoding import PictureError, Unreadable, decode, flatten
from lexicon.mood import Floats

# Set by judgement: anything smaller is taken for an icon, and anything longer for a banner.
MIN_SIDE = 100
MAX_ASPECT = 3.5
_WORKING_SIDE = 400
_THUMBNAIL_SIDE = 160
_FINGERPRINT_SIDE = 16
_SUFFIXES = {"JPEG": ".jpg", "PNG": ".png", "WEBP": ".webp", "GIF": ".gif", "AVIF": ".avif"}


@dataclass(frozen=True)
class Look:
    """What a first look at a download shows."""

    suffix: str
    thumbnail: Image.Image
    fingerprint: Floats
    flaw: Reason | None


def inspect(data: bytes) -> tuple[Image.Image, Look]:
    image = flatten(decode(data, _WORKING_SIDE))
    try:
        with Image.open(io.BytesIO(data), formats=list(_SUFFIXES)) as original:
            short, long = sorted(original.size)
            suffix = _SUFFIXES.get(original.format or "", ".jpg")  # Some JPEGs open as MPO.
    except (OSError, Image.DecompressionBombError) as error:
        raise PictureError(Unreadable.NOT_A_PICTURE) from error
    flaw = Reason.BANNER if long > MAX_ASPECT * short else Reason.ICON if short < MIN_SIDE else None
    thumbnail = image.copy()
    thumbnail.thumbnail((_THUMBNAIL_SIDE, _THUMBNAIL_SIDE))
    tiny = image.resize((_FINGERPRINT_SIDE, _FINGERPRINT_SIDE), Image.Resampling.BILINEAR)
    return image, Look(suffix, thumbnail, np.asarray(tiny, np.float32).ravel(), flaw)


class Originals:
    """Knows a picture again after it has been resized or saved anew."""

    def __init__(self) -> None:
        self._seen = np.empty((0, 3 * _FINGERPRINT_SIDE**2), np.float32)

    def admit(self, look: Look) -> bool:
        # Foggy pictures all look alike at this size, so the tolerance follows the contrast.
        tolerance = 1.5 + 0.05 * look.fingerprint.reshape(-1, 3).std(axis=0).mean()
        if (np.square(self._seen - look.fingerprint).mean(axis=1) < tolerance**2).any():
            return False
        self._seen = np.vstack([self._seen, look.fingerprint])
        return True
