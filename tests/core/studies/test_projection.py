import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import Ridge
from sklearn.svm import SVC

from marginlab.analysis import analyse
from marginlab.studies.projection import direction, projection
from support.scenes import sampled


def unit(w):
    return np.ravel(w) / np.linalg.norm(w)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_peaks_are_the_hard_margin_and_fishers_direction(seed):
    found = projection(analyse(sampled("blobs", 24, seed)))
    X, y = found.sample.X, found.sample.y
    hard = SVC(kernel="linear", C=1e8, tol=1e-9).fit(X, y).coef_
    assert direction(found.margin.peak) == pytest.approx(unit(hard), abs=1e-3)
    widest = found.sample.smallest_margin(found.margin.peak)
    assert widest == pytest.approx(1 / np.linalg.norm(hard), rel=1e-3)
    fisher = LinearDiscriminantAnalysis().fit(X, y).coef_
    assert direction(found.fisher.peak) == pytest.approx(unit(fisher), abs=1e-3)


@pytest.mark.parametrize("offset", [True, False])
def test_fishers_peak_is_ridge_on_the_labels(offset):
    found = projection(analyse(sampled("moons", 25, method="fisher", strength=4.0, offset=offset)))
    X, y = found.sample.X, found.sample.y
    ridge = Ridge(alpha=2, fit_intercept=offset).fit(X, y)
    assert found.sample.least_squares(found.fisher.peak) == pytest.approx(
        ridge.predict(X), abs=1e-4
    )
    assert found.fisher.peak == pytest.approx(found.fitted, abs=0.01)


def test_without_an_offset_the_peak_is_the_hard_margin_through_the_origin():
    analysis = analyse(sampled("blobs", 24, method="hard-svm", offset=False))
    found = projection(analysis)
    assert found.sample.smallest_margin(found.margin.peak) == pytest.approx(
        analysis.solution.margin, rel=1e-4
    )
