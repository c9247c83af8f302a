"""Measures each picture's detail from its preview, into a byte of its features that was padding."""

import io
from contextlib import suppress

from PIL import Image
from sqlite_utils import Database

from core.analysis.looks import DETAIL_SIDE, detail_of

_PLACE = 145


def migrate(database: Database) -> None:
    database.conn.create_function("with_detail", 2, _with_detail)
    database.execute(
        """UPDATE pictures
        SET features = with_detail(features, (SELECT jpeg FROM previews WHERE picture = id))"""
    )


def _with_detail(features: bytes, jpeg: bytes | None) -> bytes:
    detail = 0
    # A hidden picture that came from a backup has no preview.
    with suppress(OSError), Image.open(io.BytesIO(jpeg or b""), formats=["JPEG"]) as image:
        scale = DETAIL_SIDE / max(image.size)
        image.draft("L", (max(1, int(image.width * scale)), max(1, int(image.height * scale))))
        detail = detail_of(image)
    return features[:_PLACE] + bytes([detail]) + features[_PLACE + 1 :]
