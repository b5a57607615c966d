import numpy as np
import pytest
from scipy.spatial import ConvexHull

from marginlab.analysis import analyse
from marginlab.extras import extras
from marginlab.studies.hulls import hulls
from support.scenes import drawn


def test_hulls_overlap_exactly_when_no_line_separates():
    rng = np.random.default_rng(0)
    outcomes = set()
    for _ in range(150):
        rows = np.column_stack([rng.integers(0, 4, (5, 2)), [1, -1, *rng.choice([-1, 1], 3)]])
        analysis = analyse(drawn(rows, method="hard-svm"))
        outcomes.add(overlap := hulls(analysis.document.points) is not None)
        assert overlap == (analysis.solution.status == "not-separable")
    assert outcomes == {True, False}


def test_the_overlap_of_two_squares():
    square = np.array([[0, 0], [2, 0], [2, 2], [0, 2], [1, 1]])
    rows = np.column_stack([np.vstack([square, square + 1.5]), [1] * 5 + [-1] * 5])
    found = extras(analyse(drawn(rows, method="hard-svm"))).hulls
    assert len(found.positive) == len(found.negative) == 4
    assert ConvexHull(found.overlap).volume == pytest.approx(0.25)
