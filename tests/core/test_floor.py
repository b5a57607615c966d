import numpy as np
import pytest
from scipy import integrate, stats

from marginlab import populations
from marginlab.dataset import Dataset
from marginlab.document import SampleSpec
from marginlab.populations.floor import floor

SIZE = 200_000


def fresh(spec):
    return populations.fresh(spec, SIZE, "a test")


def test_the_bayes_error_of_two_blobs_is_the_noise_beyond_their_bisector():
    reach = np.hypot(0.27, 0.21) / 0.25  # to the bisector, in units of the noise

    def beyond(r):
        return stats.rayleigh.pdf(r) / stats.rayleigh.cdf(3) * np.arccos(reach / r) / np.pi

    found = floor(SampleSpec("overlapping-blobs", 0.25, 10, 0), "classify")
    assert found.error == pytest.approx(integrate.quad(beyond, reach, 3)[0], rel=0.005)
    (path,) = found.boundary
    assert np.abs(path[np.hypot(*path.T) < 0.6] @ (0.27, 0.21)).max() < 0.002


@pytest.mark.parametrize(
    ("name", "noise", "best"),
    [
        ("xor", 0.5, lambda x, y: x * y),  # much of this noise is reflected
        ("checkerboard", 0.02, lambda x, y: np.sin(2 * np.pi * x) * np.sin(2 * np.pi * y)),
        ("checkerboard", 0.0, lambda x, y: np.sin(2 * np.pi * x) * np.sin(2 * np.pi * y)),
        ("blobs", 0.5, lambda x, y: 0.45 * x + 0.35 * y),
    ],
)
def test_it_is_the_error_of_the_rule_that_symmetry_makes_best(name, noise, best):
    spec = SampleSpec(name, noise, 10, 0)
    X, y = fresh(spec).problem("classify")
    assert floor(spec, "classify").error == pytest.approx(np.mean(y * best(*X.T) < 0), abs=0.003)


def test_a_drawing_whose_axes_differ():
    drawing = Dataset.from_signs([[0, 0], [0, 0], [0, 0], [100, 1]], [1, 1, -1, -1])
    for noise in (0.0, 0.06):
        found = floor(SampleSpec("drawing", noise, 10, 0, drawing), "classify")
        assert found.error == pytest.approx(0.25)
    spec = SampleSpec("drawing", 0.06, 10, 0, drawing)
    x, y = fresh(spec).values.T
    assert floor(spec, "regress").error == pytest.approx(np.var(y - (x > 50)), rel=0.02)


def test_the_noise_variance_is_the_mse_of_the_true_curve():
    spec = SampleSpec("sine", 0.2, 10, 0)
    x, y = fresh(spec).values.T
    mse = np.mean((y - 0.7 * np.sin(np.pi * x)) ** 2)
    assert floor(spec, "regress").error == pytest.approx(mse, rel=0.01)
