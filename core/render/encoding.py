"""Images as bytes to send, with no metadata."""

import io

from PIL import Image


def encode_jpeg(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    # Pillow would otherwise carry over the source's comment.
    image.save(buffer, "JPEG", quality=88, comment=b"")
    return buffer.getvalue()


def encode_png(image: Image.Image) -> bytes:
    """Encodes losslessly, so that a colour picked from the image is what its hex code names."""
    buffer = io.BytesIO()
    image.save(buffer, "PNG", compress_level=1, icc_profile=None)
    return buffer.getvalue()
