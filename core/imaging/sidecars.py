"""Finds by name what stands beside a picture: XMP and Takeout sidecars, RAW files and edits."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from core.imaging.containers import RAW_EXTENSIONS

SIDECAR_SUFFIXES = ".xmp", ".json"
_TAKEOUT_STEM = 46
"""Takeout cuts a sidecar's name to this length, before it adds any "(1)" and ".json"."""
_NUMBERED = re.compile(r"(.*?)(\(\d+\))?", re.DOTALL)
_EDITED = re.compile(
    r"-(?:edited|effects|smile|mix|bearbeitet|modifié|editado|ha editado|modificato|bewerkt"
    r"|edytowane|redigerad|編集済み|已修改|已编辑|已編輯|수정됨)(?=(?:\(\d+\))?$)",
    re.IGNORECASE,
)
# As Lightroom and people name an edit; as Android does, a~2; and as an iPhone does, IMG_E1234.
_OTHER_EDITS = re.compile(
    r"[-_ ]\(?(?:edit(?:ed)?|retouched|cropped|rotated|已?编辑|修改)(?:[-_ ]?\d{1,2})?\)?$"
    r"|~\d{1,2}$|(?<=^img_)e(?=\d+$)"
)


def xmp_sidecar(picture: Path) -> Path | None:
    """Finds a.jpg.xmp, as darktable and digiKam name it, or else Adobe's a.xmp."""
    return _first(picture, _xmp_names(picture))


def takeout_sidecar(picture: Path) -> Path | None:
    """Finds the JSON file of a picture, or of the original that it was edited from."""
    return _first(picture, _takeout_names(picture))


def is_likely_sidecar(file: Path) -> bool:
    """Goes by the name alone, and leaves out such files as a program's state.json."""
    is_takeout = "." in file.stem or len(file.stem) >= _TAKEOUT_STEM
    return file.suffix.lower() == ".xmp" or (file.suffix == ".json" and is_takeout)


def sidecar_names(picture: Path) -> list[str]:
    """Every name that a sidecar of this picture could have."""
    return list(dict.fromkeys((*_xmp_names(picture), *_takeout_names(picture))))


def shot_and_stage(picture: Path) -> tuple[str, int]:
    """The name that a photo shares with its RAW file and edits; and RAW 0, plain 1, edit 2."""
    stem = picture.stem.lower()
    # Takeout's collages are no edits, and nor is dog-smile.jpg one of dog.jpg.
    plain = stem if re.search("-(?:effects|smile|mix)", stem) else _EDITED.sub("", stem)
    shot = _OTHER_EDITS.sub("", plain) or stem
    return shot, 2 if shot != stem else 0 if picture.suffix.lower() in RAW_EXTENSIONS else 1


def _xmp_names(picture: Path) -> Iterator[str]:
    return (stem + ending for stem in (picture.name, picture.stem) for ending in (".xmp", ".XMP"))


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
