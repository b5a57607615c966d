import pytest
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import pairwise_kernels

from marginlab.analysis import analyse
from marginlab.studies.kernelising import kernelising
from support.scenes import sampled


@pytest.mark.parametrize("offset", [True, False])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_every_line_holds(offset, kernel):
    analysis = analyse(sampled(size=7, method="fisher", kernel=kernel, sigma=1.0, offset=offset))
    found, X, y = kernelising(analysis), analysis.solution.X, analysis.solution.y
    for line in found.lines:
        assert line.left == pytest.approx(line.right), line.reason
        assert ("1b" in line.formula) == offset
    reference = Ridge(alpha=0.5, fit_intercept=offset).fit(X, y)
    assert found.X.T @ found.alpha == pytest.approx(reference.coef_)
    assert found.gram == pytest.approx(pairwise_kernels(X, metric=kernel))  # γ = 1/d is σ = 1


def test_it_asks_for_ridge():
    with pytest.raises(ValueError, match="Ridge or Fisher"):
        kernelising(analyse(sampled()))
