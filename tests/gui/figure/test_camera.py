import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from marginlab.gui.figure.camera import Camera, section, where_positive


def test_the_camera_is_a_turn_and_then_a_tilt():
    rotation = Rotation.from_euler("zx", [-35, 20 - 90], degrees=True)
    assert Camera(turn=35, tilt=20).frame == pytest.approx(rotation.as_matrix())


def test_a_cubes_middle_section_is_a_regular_hexagon():
    corners = section(np.array([1.0, 1.0, 1.0, 0.0]))
    assert np.sort(corners, axis=1) == pytest.approx(np.tile([-1, 0, 1], (6, 1)))


def test_a_path_is_cut_where_it_passes_through_a_plane():
    path = np.array([[0.0, 0, 1], [4, 0, -3], [5, 0, -1], [np.nan] * 3, [9, 0, 1]])
    starts, ends = where_positive(path, path[:, 2])
    assert (starts.tolist(), ends.tolist()) == ([[0, 0, 1]], [[1, 0, 0]])
