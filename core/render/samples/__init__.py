"""The sample library, drawn on first run because the project ships no pictures."""

import uuid
import zlib
from pathlib import Path

from core.render import encode_jpeg
from core.render.samples.canvas import Canvas, Scheme
from core.render.samples.scenes import SCENES, Scene
from lexicon.errors import Problem


def draw_samples(folder: Path) -> None:
    """Writes the samples that the folder lacks. Safe to interrupt."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for scene, variants in SCENES.items():
            for name, colours in variants.items():
                path = folder / f"{name}.jpg"
                if not path.exists():
                    _write_whole(path, _paint(scene, name, colours))
    except OSError as error:
        raise Problem("samples_unwritable", path=folder, cause=error.strerror) from error


def _paint(scene: Scene, name: str, colours: str) -> bytes:
    canvas = Canvas(seed=zlib.crc32(name.encode()))
    scene(canvas, Scheme(*(tuple(bytes.fromhex(code)) for code in colours.split())))
    return encode_jpeg(canvas.finish())


def _write_whole(path: Path, content: bytes) -> None:
    partial = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
