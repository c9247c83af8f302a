"""Principal-component factor analysis of ratings that may have gaps."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Matrix: TypeAlias = NDArray[np.float64]

EXPLAINED = 0.87
_RIDGE = 0.1


@dataclass(frozen=True, eq=False)
class Factors:
    loadings: Matrix
    """The paper's A: a row for each pair and a column for each factor."""
    scores: Matrix
    """The paper's F: a row for each picture."""
    evidence: Matrix
    """For each score, from 0 to 1: how much of it rests on ratings that were given."""
    explained: float


def factorise(ratings: Matrix) -> Factors:
    """`ratings` has a row for each picture, a column for each pair, and NaN for a gap."""
    given = ~np.isnan(ratings)
    counts = np.maximum(given.sum(axis=0), 1)
    centred = np.nan_to_num(ratings - np.nansum(ratings, axis=0) / counts)
    standard = centred / np.maximum(np.sqrt(np.square(centred).sum(axis=0) / counts), 1e-6)
    # Two pairs that share few pictures count as less related, which keeps the matrix valid.
    correlations = standard.T @ standard / np.sqrt(np.outer(counts, counts))
    np.fill_diagonal(correlations, 1)
    variances, axes = np.linalg.eigh(correlations)
    shares = np.cumsum(variances[::-1]) / len(variances)
    kept = int(np.searchsorted(shares, EXPLAINED)) + 1
    spreads, axes = np.sqrt(variances[::-1][:kept]), axes[:, ::-1][:, :kept]
    axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(kept)])
    scores = _filled(standard, given, correlations) @ axes / spreads
    return Factors(axes * spreads, scores, given @ np.square(axes), float(shares[kept - 1]))


def _filled(standard: Matrix, given: NDArray[np.bool_], correlations: Matrix) -> Matrix:
    """Each gap becomes what the picture's other ratings lead one to expect."""
    filled = standard.copy()
    for known in np.unique(given, axis=0):
        rows = (given == known).all(axis=1)
        among_known = correlations[np.ix_(known, known)] + _RIDGE * np.eye(known.sum())
        slopes = np.linalg.solve(among_known, correlations[np.ix_(known, ~known)])
        filled[np.ix_(rows, ~known)] = standard[np.ix_(rows, known)] @ slopes
    return filled
