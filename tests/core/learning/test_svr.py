import numpy as np
import pytest
from sklearn.svm import SVR

from core.learning.emotion.svr import fit_svr


@pytest.mark.parametrize(("count", "width"), [(15, 100), (60, 100), (200, 30)])
def test_it_predicts_as_scikit_learn_does(count, width):
    random = np.random.default_rng(count)
    features = 1 + random.normal(size=(count, width)) / width**0.5
    targets = features @ random.normal(size=(width, 2)) + random.normal(0, 0.3, (count, 2))
    penalties = random.uniform(0.01, 1, targets.shape)
    slopes, offsets = fit_svr(features, targets, penalties, 0.1)
    for column, predicted in enumerate((features @ slopes + offsets).T):
        machine = SVR(kernel="linear", epsilon=0.1, tol=1e-5)
        machine.fit(features, targets[:, column], penalties[:, column].copy())
        assert predicted == pytest.approx(machine.predict(features), abs=0.01)
