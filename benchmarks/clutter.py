"""Measures what is set aside as clutter: of made screenshots and frames, and of real pictures.

python -m benchmarks.clutter FOLDER...

The first folder also supplies the photos that the made pages show.
"""

import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from benchmarks.clutter_pictures import draw_pages, failed_frames
from core.analysis.analyser import ANALYSIS_SIZE, Analyser
from core.analysis.kinds import CLUTTER, Kind, classify
from core.analysis.pictures import Pictures
from core.imaging.metadata import read_metadata
from core.models.encoders import PictureEncoder
from core.models.store import ModelStore

SEEDS = range(200, 210)
"""The thresholds were set on others."""


def report(name: str, paths: list[Path], pictures: Pictures) -> None:
    facts = [read_metadata(path) for path in paths]
    full = classify(pictures, facts)
    colour = classify(replace(pictures, embeddings=pictures.embeddings[:, :0]), facts)
    print(
        f"{name}: of {len(paths)}, {np.isin(full, CLUTTER).sum()} set aside "
        f"({np.isin(colour, CLUTTER).sum()} by the colour engine), "
        f"{(full == Kind.PAINTING).sum()} paintings"
    )


def main(folders: list[Path]) -> None:
    analyse = Analyser(PictureEncoder(ModelStore()))

    def features(path: Path) -> Pictures:
        with Image.open(path) as image:
            image.thumbnail((ANALYSIS_SIZE, ANALYSIS_SIZE))
            return analyse(image.convert("RGB"))

    groups: dict[str, list[Path]] = defaultdict(list)
    for folder in folders:
        files = sorted(folder.rglob("*"))
        groups[str(folder)] = [path for path in files if path.suffix in (".jpg", ".png", ".webp")]
    photos = groups[str(folders[0])]
    with TemporaryDirectory() as scratch:
        draw_pages(Path(scratch), photos, SEEDS)
        for seed in SEEDS:
            for name, frame in failed_frames(photos, seed):
                frame.save(Path(scratch, f"{name}-{seed}.jpg"))
        for path in sorted(Path(scratch).iterdir()):
            groups[path.name.partition("-")[0]].append(path)
        for name, paths in groups.items():
            report(name, paths, Pictures.joined([features(path) for path in paths]))


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
