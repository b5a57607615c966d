import json

import numpy as np
import pytest

from marginlab import files
from marginlab.document import Layout, Scene
from marginlab.files.errors import FileError
from marginlab.notation import COURSE_A, COURSE_B, STANDARD
from marginlab.solvers.fit import fit
from marginlab.solvers.model import Model

X, Y = np.array([[0.0, 0], [1, 0], [2, 0], [4, 1]]), np.array([-1.0, 1, -1, 1])


def test_only_a_lone_n_is_renamed():
    latex = r"\frac{2n}{\sqrt{n}} \ln \nu \min_n \text{an error in n points}"
    assert (
        COURSE_B.written(latex) == r"\frac{2m}{\sqrt{m}} \ln \nu \min_m \text{an error in m points}"
    )
    assert COURSE_A.written(latex) == latex


def test_the_multipliers_of_course_a_meet_its_stationarity_condition():
    solution = fit(X, Y, Model(parametrisation="C", strength=0.7))
    alphas, gamma = COURSE_A.alphas(solution), 1 / (2 * 4 * 0.7)
    assert alphas.max() == pytest.approx(1 / 4)
    assert (alphas * Y) @ X == pytest.approx(2 * gamma * solution.w)
    assert STANDARD.alphas(solution).max() == pytest.approx(0.7)


def test_a_notation_is_saved_and_only_then_needs_version_2():
    assert json.loads(files.scene_to_text(Scene()))["version"] == 1
    scene = Scene(layout=Layout(notation=COURSE_B.name))
    text = files.scene_to_text(scene)
    assert json.loads(text)["version"] == 2 and files.read_text(text) == scene
    with pytest.raises(FileError, match="notation must be one of"):
        files.read_text(text.replace("course-b", "mine"))
