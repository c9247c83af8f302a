"""What may be decoded, and the reasons for refusing a file."""

from enum import StrEnum

from core.imaging.budget import Budget
from lexicon.errors import Problem

MAX_PIXELS = 260_000_000
"""For ordinary JPEGs, which shrink as they are read, and HEICs that are read by their thumbnail."""
MAX_WHOLE_PIXELS = 120_000_000
"""For progressive JPEGs and the other formats, which are held in memory whole."""
MAX_WEBP_PIXELS = 50_000_000
"""WebP takes four times the memory of PNG to decode."""
MAX_FILE_BYTES = 500_000_000
MAX_COPY_BYTES = 49_000_000
MAX_SIDE = 100_000
"""Each row and column costs memory and time of its own, however few its pixels."""

# With the models and waiting uploads, these keep `serve` under 1.5 GB (benchmarks.exhaustion).
MAX_DECODING_BYTES = 420_000_000
"""For one picture that is not the owner's. A phone's 48 MP HEIC just fits."""
MEMORY = Budget(MAX_DECODING_BYTES + 40_000_000)
"""For all decoding at once. The extra lets ordinary photos be indexed beside an upload."""
MAX_TRANSIT_BYTES = 200_000_000
"""A full album of the largest files that Telegram hands to bots."""
TRANSIT = Budget(MAX_TRANSIT_BYTES)
"""For files on their way in or out. Take it before MEMORY, never after."""


class Unreadable(StrEnum):
    """Why a file was refused."""

    EMPTY = "empty"
    NOT_A_PICTURE = "not_a_picture"
    DAMAGED = "damaged"
    TOO_MANY_PIXELS = "too_many_pixels"
    TOO_COSTLY = "too_costly"
    FILE_TOO_LARGE = "file_too_large"
    CANNOT_OPEN = "cannot_open"
    UNSUPPORTED_TIFF = "unsupported_tiff"
    UNSUPPORTED_PSD = "unsupported_psd"
    UNSUPPORTED_RAW = "unsupported_raw"


class PictureError(Problem):
    """A file cannot be read as a picture."""

    def __init__(self, reason: Unreadable) -> None:
        super().__init__(
            f"picture_{reason}",
            megapixels=MAX_WHOLE_PIXELS // 10**6,
            jpeg=MAX_PIXELS // 10**6,
            webp=MAX_WEBP_PIXELS // 10**6,
            side=MAX_SIDE,
            megabytes=MAX_FILE_BYTES // 10**6,
        )
        self.reason = reason
