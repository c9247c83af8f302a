"""Opens JPEG XL files."""

from typing import IO

from PIL import Image

from core.imaging.containers import jxl_codestream
from core.imaging.decoding.deferred import Deferred
from core.imaging.jxl_header import read_jxl_header

_THREADS = 2


def open_jxl(stream: IO[bytes]) -> Image.Image:
    import pylibjxl

    start = jxl_codestream(stream)
    header, facts = read_jxl_header(start), pylibjxl.probe(start)

    def read(_: int) -> Image.Image:
        stream.seek(0)
        with pylibjxl.JXL(threads=_THREADS, pool_size=1) as codec:
            pixels, blocks = codec.decode(stream.read(), metadata=True)
        image = Image.fromarray(pixels).copy()  # It is upright already.
        image.info = {"space": header.space, "icc_profile": blocks.get("icc")}
        return image

    cost = 30
    return Deferred(
        "JXL", header.size, read, cost=cost, has_alpha=facts["has_alpha"], lossless=not header.lossy
    )
