"""Finds the XMP and Google Takeout files that stand beside a picture."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

_TAKEOUT_STEM = 46
"""Takeout cuts a sidecar's name to this length, before it adds any "(1)" and ".json"."""
_NUMBERED = re.compile(r"(.*?)(\(\d+\))?", re.DOTALL)
_EDITED = re.compile(
    r"-(?:edited|effects|smile|mix|bearbeitet|modifié|editado|ha editado|modificato|bewerkt"
    r"|edytowane|redigerad|編集済み|已修改|已编辑|已編輯|수정됨)(?=(?:\(\d+\))?$)",
    re.IGNORECASE,
)


def xmp_sidecar(picture: Path) -> Path | None:
    """Finds a.jpg.xmp, as darktable and digiKam name it, or else Adobe's a.xmp."""
    stems = picture.name, picture.stem
    return _first(picture, (stem + ending for stem in stems for ending in (".xmp", ".XMP")))


def takeout_sidecar(picture: Path) -> Path | None:
    """Finds the JSON file of a picture, or of the original that it was edited from."""
    return _first(picture, _takeout_names(picture))


def _takeout_names(picture: Path) -> Iterator[str]:
    for stem in picture.stem, _EDITED.sub("", picture.stem):
        # The second a.jpg of an album is a(1).jpg, and its sidecar a.jpg(1).json.
        numbered = _NUMBERED.fullmatch(stem)
        assert numbered
        for base, number in (stem, ""), numbered.groups(""):
            name = base + picture.suffix
            for whole in f"{name}.supplemental-metadata", name, base:
                yield f"{whole[:_TAKEOUT_STEM]}{number}.json"
                yield f"{whole}{number}.json"


def _first(picture: Path, names: Iterable[str]) -> Path | None:
    # Unlike Path.is_file, this takes a name that is too long for a missing file.
    paths = (f"{picture.parent}{os.sep}{name}" for name in dict.fromkeys(names))
    return next(map(Path, filter(os.path.isfile, paths)), None)
