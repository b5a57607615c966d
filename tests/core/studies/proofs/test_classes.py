import numpy as np
import pytest
from scipy.stats import sem

from marginlab.studies.proofs.classes import class_of
from marginlab.studies.proofs.estimates import Estimate, running_mean
from marginlab.studies.proofs.pool import pool_of
from support.scenes import drawn, sampled


def losses_of(name, points):
    """Every member's loss at every point, from the definitions, on a fine grid."""
    (x1, x2), y = points.values.T[:, :, None], points.signs[:, None]
    if name == "squared":
        return (x2 - np.linspace(-1, 1, 4001) * x1) ** 2
    angles = np.linspace(0, 2 * np.pi, {"lines": 32, "directions": 120, "ball": 4000}[name], False)
    f = x1 * np.cos(angles) + x2 * np.sin(angles)
    if name == "ball":
        return -y * f
    offsets = np.arange(-8, 9) / 8 if name == "lines" else [0]
    return np.hstack([y * (f + b) <= 0 for b in offsets]).astype(float)


@pytest.mark.parametrize("name", ["directions", "lines", "ball", "squared"])
def test_the_supremum_is_that_of_a_search_and_no_loss_varies_by_more_than_m(name):
    document = sampled("line" if name == "squared" else "overlapping-blobs", 30)
    pool, losses = pool_of(document, name), losses_of(name, document.points)
    functions, u = pool.functions, np.random.default_rng(0).normal(size=(40, 30))
    sums = u @ functions.table(document.points)
    assert functions.sup(sums) == pytest.approx((u @ losses).max(axis=1), abs=1e-4)
    assert functions.absolute_sup(sums) == pytest.approx(np.abs(u @ losses).max(axis=1), abs=1e-4)
    assert functions.members(sums[0]).max() == pytest.approx(functions.sup(sums[0]), abs=1e-3)
    assert np.ptp(losses, axis=0).max() <= functions.spread(pool.corner)


def test_without_a_population_it_says_what_to_choose():
    with pytest.raises(ValueError, match="Choose a population"):
        class_of(drawn([[0, 1, 1], [1, 0, -1]]))


def test_an_error_bar_is_two_standard_errors():
    trials = 1e6 + np.random.default_rng(0).normal(size=50)
    assert Estimate.of(trials) == pytest.approx((trials.mean(), 2 * sem(trials)))
    assert running_mean(trials)[1][9] == pytest.approx(2 * sem(trials[:10]))
    assert np.isnan(Estimate.of(trials[:1]).error)
