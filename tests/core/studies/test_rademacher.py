import numpy as np
import pytest
from scipy.optimize import linprog

from marginlab.analysis import analyse
from marginlab.studies.rademacher import flips
from support.scenes import Cancelled, cancel_after, drawn, sampled


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "laplacian"])
@pytest.mark.parametrize("name", ["moons", "sine"])
def test_the_best_function_has_the_stated_norm_and_agreement(name, kernel):
    analysis = analyse(sampled(name, 12, kernel=kernel, norm_bound=2.0))
    found, X = flips(analysis, 3000), analysis.solution.X
    gram, weights = analysis.solution.space.gram(X), found.best.coefficients
    assert weights @ gram @ weights == pytest.approx(4)
    assert np.mean(found.signs * found.best.decision(X)) == pytest.approx(found.correlations[-1])
    assert found.running_mean[-1] == pytest.approx(found.chain.empirical, rel=0.04)
    assert flips(analysis, 7).correlations == pytest.approx(found.correlations[:7])
    assert (found.walk is None) == (kernel != "linear")


def test_the_best_w_points_along_the_walk():
    document = sampled(size=20)
    found = flips(analyse(document), 5)
    assert np.diff(found.walk, axis=0) == pytest.approx(
        found.signs[:, None] * document.points.values
    )
    assert found.w == pytest.approx(found.walk[-1] / np.linalg.norm(found.walk[-1]))
    assert flips(analyse(drawn([[0, 0, 1]])), 1).best is None


@pytest.mark.parametrize("features", [1, 3])
def test_an_l1_method_gets_the_l1_ball(features):
    analysis = analyse(sampled(size=12, method="l1-svm", features=features, norm_bound=2.0))
    found, X = flips(analysis, 3000), analysis.solution.X
    sums = found.signs @ analysis.solution.space.features(X) / 12
    best = linprog(np.r_[-sums, sums], np.ones((1, 2 * len(sums))), [2.0])
    assert found.correlations[-1] == pytest.approx(-best.fun)
    assert np.mean(found.signs * found.best.decision(X)) == pytest.approx(-best.fun)
    assert found.running_mean[-1] == pytest.approx(found.chain.empirical, rel=0.04)
    assert flips(analysis, 3000, "l2").running_mean[-1] > found.running_mean[-1]


def test_it_can_be_cancelled():
    with pytest.raises(Cancelled):
        flips(analyse(sampled()), 10**6, progress=cancel_after(1))
