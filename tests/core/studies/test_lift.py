import numpy as np
import pytest
from sklearn.metrics.pairwise import polynomial_kernel

from marginlab.analysis import analyse
from marginlab.studies.lift import FIT, MAPS, lift, pair
from support.scenes import sampled


@pytest.mark.parametrize(
    ("population", "feature", "separates"),
    [
        ("rings", "radius", True),
        ("rings", "quadratic", True),
        ("xor", "product", True),
        ("xor", "radius", False),
    ],
)
def test_a_plane_separates_only_after_the_right_lift(population, feature, separates):
    analysis = analyse(sampled(population, 60, noise=0.04, method="hard-svm"))
    assert analysis.solution.status == "not-separable"
    found = lift(analysis, feature)
    sides = np.sign(found.points.at(1) @ found.plane[:3] + found.plane[3])
    assert (sides == analysis.solution.y).all() == (found.errors == 0) == separates
    assert np.ptp(found.points.at(0)[:, 2]) == 0
    truth = MAPS[feature](analysis.solution.X)
    assert np.diag(np.corrcoef(truth.T, found.points.at(1).T), 3) == pytest.approx(1)


def test_the_cut_of_the_paraboloid_is_a_circle_between_the_rings():
    analysis = analyse(sampled("rings", 60, noise=0.04))
    (cut,) = lift(analysis, "radius").boundary
    terms = np.column_stack([cut, np.ones(len(cut))])
    squares = np.square(cut).sum(axis=1)
    assert terms @ np.linalg.lstsq(terms, squares)[0] == pytest.approx(squares, abs=2e-3)
    radii, y = np.hypot(*analysis.solution.X.T), analysis.solution.y
    inner, outer = sorted(radii[y == label].mean() for label in (-1, 1))
    assert inner < np.sqrt(squares.min()) < np.sqrt(squares.max()) < outer


def test_the_cut_of_f_is_the_fits_boundary():
    analysis = analyse(sampled("moons", 40, kernel="rbf", sigma=0.5))
    cut = np.vstack(lift(analysis, FIT).boundary)
    assert analysis.solution.decision(cut) == pytest.approx(0, abs=0.01)


@pytest.mark.parametrize("feature", [*MAPS, FIT])
def test_the_kernel_is_the_inner_product_of_the_features(feature):
    solution = analyse(sampled(size=8, kernel="poly", degree=3)).solution
    found = pair(solution, feature, 2, 5)
    assert found.inner_product == pytest.approx(found.kernel)
    if feature == FIT:
        assert found.kernel == pytest.approx(polynomial_kernel(solution.X, gamma=1)[2, 5])
        assert found.features.shape == (2, 10)
