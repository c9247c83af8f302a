"""Clustering and segmentation for the few hundred points or small pictures that a filter sees.

The tests compare each with SciPy's, scikit-learn's or scikit-image's, which take 250 MB of disk.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray

Labels = NDArray[np.intp]

_MAX_SHIFTS = 300


def distances(points: ArrayLike, others: ArrayLike) -> NDArray[np.float64]:
    """The Euclidean distance from each point to each of the others."""
    rows = np.asarray(points, np.float64)
    return np.stack([np.linalg.norm(rows - other, axis=1) for other in np.asarray(others)], axis=1)


def complete_linkage(points: ArrayLike, diameter: float) -> Labels:
    """Joins the nearest clusters for as long as no two members are over `diameter` apart."""
    apart = distances(points, points)
    np.fill_diagonal(apart, np.inf)
    labels = np.arange(len(apart))
    while True:
        kept, joined = divmod(int(apart.argmin()), len(apart))
        if apart[kept, joined] > diameter:
            return np.unique(labels, return_inverse=True)[1]
        apart[kept] = apart[:, kept] = np.maximum(apart[kept], apart[joined])
        apart[joined] = apart[:, joined] = np.inf
        labels[labels == joined] = kept


def mean_shift(points: ArrayLike, window: float) -> Labels:
    """Labels each point by the nearest peak of density, with 0 for the densest peak."""
    rows = peaks = np.asarray(points, np.float64)
    for _ in range(_MAX_SHIFTS):
        inside = distances(peaks, rows) <= window
        before, peaks = peaks, inside @ rows / inside.sum(axis=1, keepdims=True)
        if np.allclose(before, peaks):
            break
    covered, kept = distances(peaks, peaks) <= window, list[int]()
    for peak in np.lexsort([*peaks.T[::-1], inside.sum(axis=1)])[::-1]:
        if not covered[peak, kept].any():
            kept.append(peak)
    return np.asarray(distances(rows, peaks[kept]).argmin(axis=1))


def felzenszwalb(pixels: NDArray[np.uint8], scale: float, sigma: float, min_size: int) -> Labels:
    """Labels each pixel with its region (Felzenszwalb and Huttenlocher, 2004)."""
    count = pixels.shape[0] * pixels.shape[1]
    parents, sizes, limits = list(range(count)), [1] * count, [float(scale)] * count

    def root(pixel: int) -> int:
        while (parent := parents[pixel]) != pixel:
            parents[pixel] = pixel = parents[parent]
        return pixel

    def join(first: int, second: int) -> None:
        parents[second] = first
        sizes[first] += sizes[second]

    borders = []
    for first, second, step in _edges(_blurred(pixels, sigma)):
        if (first := root(first)) == (second := root(second)):
            continue
        if step < limits[first] and step < limits[second]:
            join(first, second)
            limits[first] = step + scale / sizes[first]
        else:
            borders.append((first, second))
    for first, second in borders:
        first, second = root(first), root(second)
        if first != second and min(sizes[first], sizes[second]) < min_size:
            join(first, second)
    roots = [root(pixel) for pixel in range(count)]
    return np.unique(roots, return_inverse=True)[1].reshape(pixels.shape[:2])


def _blurred(pixels: NDArray[np.uint8], sigma: float) -> NDArray[np.float64]:
    reach = round(4 * sigma)
    bell = np.exp(-np.square(np.arange(-reach, reach + 1) / sigma) / 2)
    blurred = np.pad(pixels, [(reach, reach), (reach, reach), (0, 0)], "symmetric").astype(float)
    for axis in (0, 1):
        blurred = sliding_window_view(blurred, len(bell), axis) @ (bell / bell.sum())
    return blurred


def _edges(colours: NDArray[np.float64]) -> list[tuple[int, int, float]]:
    """Each two pixels that touch, with the distance between their colours, smallest first."""
    grid = np.arange(colours[..., 0].size).reshape(colours.shape[:2])
    firsts = np.concatenate([grid[:, 1:], grid[1:], grid[1:, 1:], grid[:-1, 1:]], axis=None)
    seconds = np.concatenate([grid[:, :-1], grid[:-1], grid[:-1, :-1], grid[1:, :-1]], axis=None)
    flat = colours.reshape(grid.size, -1)
    steps = np.linalg.norm(flat[firsts] - flat[seconds], axis=1)
    order = steps.argsort(kind="stable")
    return list(zip(*(part[order].tolist() for part in (firsts, seconds, steps)), strict=True))
