"""Opens the TIFF files whose samples Pillow cannot read, or would misread."""

from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, TiffImagePlugin
from PIL.ExifTags import Base

from core.imaging.decoding.deferred import Deferred, from_samples, white_of
from core.imaging.decoding.limits import PictureError, Unreadable

_WHITE_IS_ZERO, _PLANAR, _UNSIGNED, _PREMULTIPLIED, _ALPHA = 0, 2, 1, 1, 2
_MODES = {0: "L", 1: "L", 2: "RGB", 5: "CMYK", 8: "LAB"}


def suits_pillow(image: TiffImagePlugin.TiffImageFile) -> bool:
    """Whether Pillow, having opened the file, also gets its samples right."""
    tags = image.tag_v2
    depth, form = (max(tags.get(tag, (1,))) for tag in (Base.BitsPerSample, Base.SampleFormat))
    if depth <= 8:
        return bool(form == _UNSIGNED)
    if len(image.getbands()) > 1:  # Compressed planes go through libtiff, which knows them.
        return tags.get(Base.PlanarConfiguration) != _PLANAR or image.info["compression"] != "raw"
    is_inverted = tags.get(Base.PhotometricInterpretation) == _WHITE_IS_ZERO
    return not (is_inverted or (depth == 32 and form == _UNSIGNED))


def open_tiff(stream: IO[bytes]) -> Image.Image:
    import tifffile

    stream.seek(0)
    page = tifffile.TiffFile(stream, name="picture").pages.first
    if not (
        page.photometric in _MODES
        and page.dtype is not None
        and page.dtype.kind in "uif"
        and page.dtype.itemsize * 8 == page.bitspersample
        and page.compression in tifffile.TIFF.DECOMPRESSORS
        and page.predictor in tifffile.TIFF.UNPREDICTORS
    ):
        raise PictureError(Unreadable.UNSUPPORTED_TIFF)
    mode, extra = _MODES[page.photometric], (*page.extrasamples, None)[0]
    if mode in ("L", "RGB") and extra in (_PREMULTIPLIED, _ALPHA):
        mode += "A"
    exif = Image.Exif()
    exif[Base.Orientation] = int(page.tags.valueof(Base.Orientation, 1))
    info = {"icc_profile": page.iccprofile, "exif": exif.tobytes()}

    def read(step: int) -> Image.Image:
        try:
            stored = page.asarray(squeeze=False, maxworkers=1)
        except (NotImplementedError, ImportError):  # A codec that tifffile itself lacks.
            raise PictureError(Unreadable.UNSUPPORTED_TIFF) from None
        samples = np.moveaxis(stored[:, 0, :, :, 0], 0, -1) if len(stored) > 1 else stored[0, 0]
        samples = samples[..., : len(mode)]
        white = _white(samples)
        if page.photometric == _WHITE_IS_ZERO:
            np.subtract(white, samples[..., 0], out=samples[..., 0], casting="unsafe")
        if mode == "LAB":  # Its a and b are signed.
            samples[..., 1:] += (int(white) + 1) // 2
        if mode.endswith("A") and extra == _PREMULTIPLIED:
            for row in samples:
                row[:, :-1] = np.minimum(row[:, :-1] / (row[:, -1:] / white).clip(1e-6), white)
        return from_samples(samples, white, mode, info, step)

    # One strip may hold all of it, and is copied as it is unpacked.
    cost = 3 * page.nbytes / (page.imagewidth * page.imagelength) + 4
    size = page.imagewidth, page.imagelength
    return Deferred("TIFF", size, read, cost=cost, has_alpha=mode.endswith("A"))


def _white(samples: NDArray[Any]) -> float:
    if samples.dtype.kind != "f" and samples.dtype.itemsize <= 2:
        return int(np.iinfo(samples.dtype).max)
    peak = max(float(np.max(row, initial=0, where=np.isfinite(row))) for row in samples)
    if samples.dtype.kind != "f" and peak > 1 << 24:
        return int(np.iinfo(samples.dtype).max)
    return white_of(peak)
