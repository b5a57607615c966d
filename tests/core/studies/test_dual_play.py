import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from marginlab.analysis import analyse
from marginlab.box import Box
from marginlab.picture import Lattice
from marginlab.studies.dual_play import play, rebalanced
from support.scenes import sampled

LATTICE = Lattice(Box(-1, 1, -1, 1), 12, 12)


def test_any_balanced_multipliers_bracket_the_optimum():
    analysis = analyse(sampled("moons", 10, kernel="rbf", sigma=0.5, C=1))
    X, y = analysis.solution.X, analysis.solution.y
    reference, K = SVC(C=1, gamma=2, tol=1e-10).fit(X, y), rbf_kernel(X, gamma=2)
    c, support = reference.dual_coef_[0], reference.support_
    optimum = np.abs(c).sum() - c @ K[np.ix_(support, support)] @ c / 2
    offsets = np.linspace(-3, 3, 6001)[:, None]
    for shares in np.random.default_rng(0).random((20, 10)):
        found = play(analysis, tuple(rebalanced(shares, y, 3)), LATTICE)
        assert found.balanced and found.a[3] == shares[3]
        assert found.dual < optimum < found.primal
        assert not (found.idle_outside & found.full_inside).all()
        g = K @ (found.a * y)
        slack = np.maximum(0, 1 - y * (g + offsets)).sum(axis=1).min()
        assert found.primal == pytest.approx(found.a * y @ g / 2 + slack, abs=2e-3)
    solved = play(analysis, None, LATTICE)
    assert [solved.primal, solved.dual, solved.optimum] == pytest.approx([optimum] * 3)
    assert solved.balanced and solved.idle_outside.all() and solved.full_inside.all()


def test_the_hard_margin_has_no_primal_value_until_every_point_is_outside():
    analysis = analyse(sampled("blobs", 6, method="hard-svm"))
    start, solved = play(analysis, (), LATTICE), play(analysis, None, LATTICE)
    assert (start.primal, start.dual) == (np.inf, 0)
    assert [solved.primal, solved.dual] == pytest.approx([analysis.solution.norm_w**2 / 2] * 2)


@pytest.mark.parametrize(
    ("document", "advice"), [(sampled(size=50), "24 points"), (sampled(method="fisher"), "SVM")]
)
def test_it_says_what_to_change(document, advice):
    with pytest.raises(ValueError, match=advice):
        play(analyse(document), (), LATTICE)
