"""Opens JPEG XL files."""

from typing import IO

import numpy as np
from PIL import Image

from core.imaging.containers import jxl_codestream
from core.imaging.decoding.deferred import Deferred, from_samples
from core.imaging.jxl_header import read_jxl_header
from core.imaging.spaces import LINEAR

_THREADS = 2
_MODES = {1: "L", 2: "LA", 3: "RGB", 4: "RGBA"}


def open_jxl(stream: IO[bytes]) -> Image.Image:
    import pylibjxl

    start = jxl_codestream(stream)
    header, facts = read_jxl_header(start), pylibjxl.probe(start)

    def read(step: int) -> Image.Image:
        stream.seek(0)
        with pylibjxl.JXL(threads=_THREADS, pool_size=1) as codec:
            pixels, blocks = codec.decode(stream.read(), metadata=True)
        info = {"space": header.space, "icc_profile": blocks.get("icc")}
        if header.lossy and not header.space:  # libjxl then ignores the profile that it reports.
            info = {"space": LINEAR}
        samples = np.atleast_3d(pixels)  # They are upright already.
        return from_samples(samples, 255, _MODES[samples.shape[2]], info, step)

    # Progressive files take the most; others were measured at 8 bytes a pixel.
    cost = 36 if facts["has_alpha"] else 17 if header.lossy else 22
    return Deferred(
        "JXL", header.size, read, cost=cost, has_alpha=facts["has_alpha"], lossless=not header.lossy
    )
