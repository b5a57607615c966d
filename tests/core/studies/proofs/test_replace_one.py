import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from marginlab.analysis import analyse
from marginlab.solvers.fit import fit
from marginlab.studies.proofs.replace_one import replace_one
from support.scenes import sampled


def test_the_distance_is_that_between_two_reference_fits():
    document = sampled(size=30, method="logistic", offset=False, strength=3.0)
    found = replace_one(analyse(document), 4, (0.9, -0.8))
    X, y = document.points.problem("classify")
    reference = LogisticRegression(C=1 / (3 * np.log(2)), fit_intercept=False, tol=1e-10)
    other = document.points.moved([4], (0.9, -0.8)).values
    w, moved = (reference.fit(each, y).coef_[0].copy() for each in (X, other))
    assert found.distances[found.own] == pytest.approx(2**0.5 * np.linalg.norm(w - moved), 1e-4)
    assert found.changes[found.own] == pytest.approx(np.abs(w - moved).sum(), 1e-4)  # at a corner
    assert found.envelope[found.own] == pytest.approx(2 * 2 / np.log(2) / 3)


def test_with_a_kernel_the_chain_holds_at_every_strength_and_is_nearly_tight():
    analysis = analyse(sampled(kernel="rbf", offset=False, strength=10.0))
    found, before = replace_one(analysis), analysis.solution
    assert (found.changes <= found.distances + 1e-7).all()
    assert (found.distances <= found.envelope).all()
    assert found.envelope[found.own] == pytest.approx(0.2) and found.changes[found.own] > 0.05
    other = analysis.document.points.moved([found.index], found.new).values
    c = np.r_[before.coefficients, -fit(other, before.y, before.model).coefficients]
    gram = before.space.gram(np.vstack([before.X, other]))
    assert found.distances[found.own] == pytest.approx(np.sqrt(c @ gram @ c), 1e-5)


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({}, "offset"),
        ({"method": "fisher"}, "SVM"),
        ({"offset": False, "standardize": True}, "off"),
    ],
)
def test_it_says_what_to_change(settings, advice):
    with pytest.raises(ValueError, match=advice):
        replace_one(analyse(sampled(**settings)))
