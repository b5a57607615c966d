import numpy as np
import pytest

from marginlab.analysis import analyse
from marginlab.solvers.bounds.rademacher import signs
from marginlab.studies.proofs.contraction import contraction
from support.scenes import sampled


@pytest.mark.parametrize(
    ("theta", "ramps", "allowance", "ball"),
    [(1.0, 0.040, 0.007, 0.066), (0.5, 0.074, 0.013, 0.131), (0.1, 0.119, 0.067, 0.655)],
)
def test_the_ramps_have_at_most_the_balls_complexity_over_theta(theta, ramps, allowance, ball):
    found = contraction(analyse(sampled("overlapping-blobs", theta=theta)), True).suprema
    means = found.ramps.mean(), found.allowance, found.ball.mean()
    assert means == pytest.approx((ramps, allowance, ball), rel=0.15)
    assert means[0] + means[1] < means[2]


def test_no_w_beats_the_lattice_by_more_than_the_allowance():
    document = sampled("overlapping-blobs", 15, theta=0.3, norm_bound=2.0)
    found, points = contraction(analyse(document), True).suprema, document.points
    w = np.random.default_rng(0).uniform(-2, 2, (40_000, 2))
    t = points.signs[:, None] * points.values @ w[np.hypot(*w.T) <= 2].T
    best = (signs(15, 0, 30) @ (np.interp(t, [0, 0.3], [1, 0]) - 1)).max(axis=1) / 15
    assert np.abs(best - found.ramps[:30]).max() <= found.allowance


def test_the_ramp_is_sandwiched_and_stretches_by_at_most_one_over_theta():
    analysis = analyse(sampled("overlapping-blobs", theta=0.25, kernel="rbf"))
    found, solution = contraction(analysis, True), analysis.solution
    t = solution.y * solution.values / solution.norm_w
    ramp = np.interp(t, [0, 0.25], [1, 0]).mean()
    assert found.sandwich == pytest.approx((analysis.scores.train, ramp, np.mean(t <= 0.25)))
    assert found.sandwich[0] < found.sandwich[1] < found.sandwich[2]
    assert found.stretch == pytest.approx(4)
    assert found.suprema is None
    with pytest.raises(ValueError, match="Classification"):
        contraction(analyse(sampled("line")))
