"""JPEGs that cost as much to decode as a camera's."""

from pathlib import Path

import numpy as np
from PIL import Image

from core.imaging.decoding import EXTENSIONS, decode, flatten
from lexicon.errors import MoodlensError

# Enlarged pictures are too smooth. With these, a 12 MP file is 3-4 MB, as a phone's is.
NOISE = 5.5
QUALITY = 92


def write_photos(
    gallery: Path, folder: Path, long_side: int, count: int, noise: float = NOISE
) -> list[Path]:
    """Write `count` different 4:3 photos, the same on every run; 4032 px gives 12 MP."""
    sources = sorted(path for path in gallery.glob("*") if path.suffix.lower() in EXTENSIONS)
    if not sources:
        raise MoodlensError(f"There are no pictures in {gallery}.")
    folder.mkdir(parents=True, exist_ok=True)
    width, height = long_side, long_side * 3 // 4
    paths = []
    for index in range(count):
        source = flatten(decode(sources[index * len(sources) // count], long_side))
        pixels = np.asarray(source.resize((width, height), Image.Resampling.BICUBIC))
        grain = np.random.default_rng(index).standard_normal((height, width, 1), dtype=np.float32)
        path = folder / f"photo-{long_side}-{index:04}.jpg"
        noisy = np.clip(pixels + noise * grain, 0, 255).astype(np.uint8)
        Image.fromarray(noisy).save(path, quality=QUALITY)
        paths.append(path)
    return paths
