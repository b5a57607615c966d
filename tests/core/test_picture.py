import numpy as np
import pytest

from marginlab.box import Box
from marginlab.picture import Lattice, curve, shades_of, surface

LATTICE = Lattice(Box(-2, 2, -1, 1), 400, 200)


class Formula:
    def __init__(self, f):
        self._f = f

    def decision(self, Z):
        return self._f(*Z.T)

    def grid(self, xs, ys):
        return self._f(*np.meshgrid(xs, ys))


def test_shades_change_exactly_at_the_boundary_and_the_margins():
    f = np.array([-1e300, -1 - 1e-9, -1 + 1e-9, -1e-200, 1e-200, 1 - 1e-9, 1 + 1e-9, 1e300])
    assert shades_of(f).tolist() == [1, 63, 64, 127, 128, 191, 192, 255]


@pytest.mark.parametrize("radius", [0.05, 0.9])
def test_a_thinned_circle_stays_within_a_third_of_a_pixel(radius):
    (path,) = surface(Formula(lambda x, y: np.hypot(x, y) - radius), LATTICE, [0.0]).outline
    middles = (path[1:] + path[:-1]) / 2
    assert np.abs(np.hypot(*middles.T) - radius).max() < 0.01 / 3
    assert len(path) < 120


def test_thinning_keeps_a_corner():
    (path,) = curve(Formula(lambda x: np.abs(x - 0.3)), LATTICE).curve
    assert np.hypot(*(path - (0.3, 0)).T).min() < 0.005


def test_no_boundary_is_drawn_where_a_kernel_underflows():
    picture = surface(Formula(lambda x, y: np.exp(-2000 * (x**2 + y**2))), LATTICE, [0.0])
    assert picture.outline == ()
    assert picture.shades[0, 0] == 0 and picture.shades[100, 200] > 128


def test_a_boundary_on_a_line_of_samples_is_drawn():
    (path,) = surface(Formula(lambda x, y: x + 0 * y), LATTICE, [0.0]).outline
    assert np.abs(path[:, 0]).max() < 1e-12 and np.ptp(path[:, 1]) == 2
