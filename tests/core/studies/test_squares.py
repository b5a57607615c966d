import numpy as np
import pytest

from marginlab.analysis import analyse
from marginlab.studies.squares import largest_loss, true_curve
from support.scenes import drawn, sampled


def test_no_line_in_the_ball_has_a_larger_square_in_the_box():
    analysis = analyse(sampled("line", 20, method="ridge", offset=False, norm_bound=1.5))
    found = largest_loss(analysis)
    w, x, y = np.meshgrid(*(np.linspace(-end, end, 21) for end in (1.5, 1, found.box.top)))
    assert np.square(y - w * x).max() == pytest.approx(found.M)
    assert analysis.bounds["ridge"].inputs["M"] == pytest.approx(found.M)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_the_fit_stays_within_the_reach_of_its_class(kernel):
    analysis = analyse(sampled("sine", 20, method="ridge", kernel=kernel))
    found = largest_loss(analysis)
    x, reach = found.reach.T
    assert np.all(np.abs(analysis.solution.decision(x[:, None])) <= reach)
    assert reach.max() == pytest.approx(found.top)


@pytest.mark.parametrize("name", ["line", "sine", "step"])
def test_points_without_noise_lie_on_the_true_curve(name):
    document = sampled(name, 20, noise=0.0, method="ridge")
    x, y = document.points.values.T
    assert np.interp(x, *true_curve(document).T) == pytest.approx(y, abs=1e-4)
    assert true_curve(drawn([[0, 1], [1, 2]])) is None
