import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.svm import SVC

from marginlab.analysis import analyse
from marginlab.box import Box
from marginlab.picture import Lattice
from marginlab.studies.partial_sums import partial_sum
from support.scenes import sampled

LATTICE = Lattice(Box(-1, 1, -1, 1), 100, 100)


def test_the_support_vectors_arrows_end_at_w():
    analysis = analyse(sampled("overlapping-blobs", 20, C=2))
    found, fit = partial_sum(analysis, None, LATTICE), analysis.solution
    reference = SVC(kernel="linear", C=2, tol=1e-10).fit(fit.X, fit.y)
    assert sorted(found.order) == sorted(reference.support_)
    c = dict(zip(reference.support_, reference.dual_coef_[0], strict=True))
    arrows = np.array([c[each] * fit.X[each] for each in found.order])
    assert np.diff(found.chain, axis=0) == pytest.approx(arrows, abs=1e-4)
    assert found.chain[-1] == pytest.approx(reference.coef_[0], abs=1e-4)


@pytest.mark.parametrize("count", [0, 3, None])
def test_the_bumps_add_up_to_kernel_ridge(count):
    analysis = analyse(sampled("sine", 8, method="ridge", kernel="rbf", sigma=0.5, offset=False))
    found, fit = partial_sum(analysis, count, LATTICE), analysis.solution
    alpha = KernelRidge(alpha=0.5, kernel="rbf", gamma=2).fit(fit.X, fit.y).dual_coef_
    (x, f), first = found.picture.curve[0].T, np.argsort(fit.X[:, 0])[:count]
    assert f == pytest.approx(np.exp(-2 * (x[:, None] - fit.X[first, 0]) ** 2) @ alpha[first])
    assert len(found.terms) == found.count == len(first)


def test_an_l1_fit_is_no_sum():
    with pytest.raises(ValueError, match="l2 method"):
        partial_sum(analyse(sampled(method="l1-svm")), None, LATTICE)
