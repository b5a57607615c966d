import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from marginlab.analysis import analyse
from marginlab.studies.dual import dual
from support.scenes import drawn, sampled


def test_the_svm_dual_in_both_parametrisations():
    document = sampled(size=40, noise=0.2, kernel="rbf", sigma=0.5, C=4)
    found, (X, y) = dual(analyse(document)), document.points.problem("classify")
    reference = SVC(C=4, gamma=2, tol=1e-10).fit(X, y)
    a, gram = np.zeros(40), rbf_kernel(X, gamma=2)
    a[reference.support_] = np.abs(reference.dual_coef_[0])
    by_c, by_gamma = found.parametrisations
    assert by_c.alpha == pytest.approx(a, abs=1e-3)
    assert by_c.primal == pytest.approx(by_c.dual)
    assert by_c.dual == pytest.approx(a.sum() - (a * y) @ gram @ (a * y) / 2)
    assert by_gamma.alpha == pytest.approx(a / 160, abs=1e-5)
    assert by_gamma.alpha + by_gamma.beta == pytest.approx(1 / 40)
    assert by_gamma.primal == pytest.approx(by_c.primal / 160)
    assert by_c.balance == pytest.approx(0, abs=1e-9)
    assert found.gram == pytest.approx(gram[np.ix_(found.shown, found.shown)])
    assert np.all(np.diff(y[found.shown]) >= 0)


@pytest.mark.parametrize("offset", [True, False])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("standardize", [True, False])
def test_the_written_ridge_system_is_solved(offset, kernel, standardize):
    rows = [[10, 1], [11, 3], [13, 2]]
    system = dual(
        analyse(drawn(rows, kernel=kernel, offset=offset, standardize=standardize))
    ).system
    assert len(system.names) == 3 + offset
    assert system.matrix @ system.unknowns == pytest.approx(system.targets)


def test_the_dual_says_what_it_cannot_show():
    assert "120 of the 5,000" in dual(analyse(sampled("blobs", 5000))).note
    assert "l1" in dual(analyse(sampled(method="l1-svm"))).note
    assert dual(analyse(drawn(np.empty((0, 3))))).gram.shape == (0, 0)
