"""Linear support vector regression, solved in its dual by ADMM (Boyd et al., 2011).

The tests compare it with scikit-learn's, which takes 200 MB of disk with SciPy.
"""

import numpy as np
from numpy.typing import NDArray

# Set by timing 15 to 800 pictures of either engine. Predictions are within 0.01 of the exact ones.
_STIFFNESS = 0.3
_RELAXATION = 1.6
_TOLERANCE = 1e-3
_MAX_STEPS = 2000


def fit_svr(
    features: NDArray[np.float64],
    targets: NDArray[np.float64],
    penalties: NDArray[np.float64],
    tube: float,
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Returns the slopes and the offset for each column of `targets`.

    `penalties` is the C of each target, and errors within `tube` cost nothing.
    """
    centre = features.mean(axis=0)
    centred = features - centre
    inverse = np.linalg.inv(centred @ centred.T + _STIFFNESS * np.eye(len(centred)))
    duals, drift = np.zeros_like(targets), np.zeros_like(targets)
    for _ in range(_MAX_STEPS):
        wanted = targets + _STIFFNESS * (duals - drift)
        # With centred features, this offset is the one that makes the duals sum to 0.
        offsets = wanted.mean(axis=0)
        unbounded = inverse @ (wanted - offsets)
        reach = _RELAXATION * unbounded + (1 - _RELAXATION) * duals + drift
        shrunk = reach - reach.clip(-tube / _STIFFNESS, tube / _STIFFNESS)
        before, duals = duals, shrunk.clip(-penalties, penalties)
        drift = reach - duals
        if max(np.abs(duals - before).max(), np.abs(duals - unbounded).max()) < _TOLERANCE:
            break
    slopes = centred.T @ unbounded
    return slopes, offsets - centre @ slopes
