"""The common space on disk, which spares a new process the fitting and its slow imports."""

import logging
import os
from dataclasses import asdict, astuple
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from core.learning.emotion.space import FactorRegression, Factors, Fit, Space

logger = logging.getLogger(__name__)

FILE_NAME = "emotion-space.npz"


def save_space(home: Path, inputs: str, space: Space) -> None:
    partial = home / f".{os.getpid()}-{FILE_NAME}"
    try:
        np.savez(
            partial,
            inputs=inputs,
            pairs=list(space.fits),
            fits=[astuple(fit) for fit in space.fits.values()],
            slopes=space.mapping.slopes,
            offsets=space.mapping.offsets,
            **asdict(space.mapping.factors),
        )
        partial.replace(home / FILE_NAME)
    except OSError as error:
        logger.warning("The emotion space could not be saved: %s", error)


def load_space(home: Path, inputs: str) -> Space | None:
    """Loads the saved space, if the file is sound and was learned from the same inputs."""
    try:
        with (home / FILE_NAME).open("rb") as file, np.load(file) as archive:
            if archive["inputs"] != inputs:
                return None
            saved = dict(archive)
    except (OSError, EOFError, ValueError, KeyError, BadZipFile):
        return None
    factors = Factors(
        saved["loadings"], saved["scores"], saved["evidence"], float(saved["explained"])
    )
    fits = [Fit(int(pictures), r, spread) for pictures, r, spread in saved["fits"].tolist()]
    mapping = FactorRegression(factors, saved["slopes"], saved["offsets"])
    return Space(mapping, dict(zip(saved["pairs"].tolist(), fits, strict=True)))
