import numpy as np
import pytest
from PIL import Image
from scipy.cluster.hierarchy import fclusterdata
from skimage import data, segmentation
from skimage.color import rgb2luv
from sklearn.cluster import MeanShift
from sklearn.metrics import adjusted_rand_score

from core.gather.filters.clustering import complete_linkage, felzenszwalb, mean_shift
from core.imaging.colour import to_luv


def blobs(seed):
    random = np.random.default_rng(seed)
    centres = random.normal(0, 2, (4, 3))
    return centres[random.integers(4, size=40)] + random.normal(0, 0.7, (40, 3))


@pytest.mark.parametrize("seed", range(8))
def test_clusters_are_those_of_the_reference_libraries(seed):
    points = blobs(seed)
    linked = fclusterdata(points, 2.5, "distance", method="complete")
    assert adjusted_rand_score(complete_linkage(points, 2.5), linked) == 1
    assert (mean_shift(points, 1.5) == MeanShift(bandwidth=1.5).fit_predict(points)).all()


@pytest.mark.parametrize("count", [1, 5])
def test_equal_points_make_one_cluster(count):
    points = np.ones((count, 3))
    assert complete_linkage(points, 0.1).tolist() == mean_shift(points, 0.1).tolist() == [0] * count


@pytest.mark.parametrize("photo", [data.astronaut, data.chelsea, data.coffee])
def test_regions_are_those_of_scikit_image(photo):
    pixels = np.asarray(Image.fromarray(photo()).resize((96, 64)))
    expected = segmentation.felzenszwalb(pixels, scale=200, sigma=0.5, min_size=10)
    assert adjusted_rand_score(felzenszwalb(pixels, 200, 0.5, 10).ravel(), expected.ravel()) > 0.99


def test_luv_is_that_of_scikit_image():
    colours = np.random.default_rng(0).integers(0, 256, (500, 3), np.uint8)
    colours[:2] = [[0], [255]]
    assert np.abs(to_luv(colours) - rgb2luv(colours)).max() < 0.05
