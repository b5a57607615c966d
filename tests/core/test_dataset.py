from dataclasses import replace

import numpy as np
import pytest

from marginlab import guarantee
from marginlab.analysis import analyse
from marginlab.dataset import Dataset, Roles
from marginlab.document import Document, SampleSpec

ROWS = [[0, 1, 2], [3, 4, 5], [6, 7, 8]]
FIRST = np.array([0])


def named(points):
    return replace(points, columns=("a", None, "c"), classes=("p", "q", "r"), label_column="kind")


def test_edits_keep_names_and_weights_with_any_columns_and_classes():
    points = named(Dataset.of(ROWS, [2, 0, 1], [5, 6, 7]))
    assert points.without(FIRST) == named(Dataset.of(ROWS[1:], [0, 1], [6, 7]))
    assert points.only(FIRST) == named(Dataset.of(ROWS[0], 2, 5))
    assert points.relabelled(FIRST, 0) == named(Dataset.of(ROWS, [0, 0, 1], [5, 6, 7]))
    assert points.moved(FIRST, 9) == named(Dataset.of([[9] * 3, *ROWS[1:]], [2, 0, 1], [5, 6, 7]))
    assert points.emptied().joined(Dataset.of(ROWS, 2)) == named(Dataset.of(ROWS, 2))
    assert points.titles == ("a", "x2", "c")


def test_names_and_weights_tell_datasets_apart():
    points = Dataset.of(ROWS, [2, 0, 1])
    assert points != named(points) and points == named(points).unnamed()
    assert points != Dataset.of(ROWS, [2, 0, 1], 2)


def test_solvers_get_signs_and_labels_are_never_signs():
    points = Dataset.from_signs([[0, 1], [2, 3]], [1, -1])
    assert points.labels.tolist() == [1, 0]
    assert points.problem("classify")[1].tolist() == [1, -1]
    with pytest.raises(ValueError, match="from_signs"):
        Dataset.of([[0, 1]], -1)


def test_test_points_take_the_training_points_names():
    points = named(Dataset.of(ROWS, 2))
    assert Document(points, points.unnamed()).test == points
    assert Document(points).test.values.shape == (0, 3)


def test_a_sample_of_a_named_drawing_keeps_the_names_and_is_a_guarantee():
    drawing = Dataset.of([[0, 0], [1, 1]], [0, 1])
    document = Document(replace(drawing, columns=("width", "height")))
    document = guarantee.resample(
        guarantee.draw(document, SampleSpec("drawing", 0.1, 9, 0, drawing))
    )
    assert document.points.columns == ("width", "height")
    assert analyse(document).guarantee_status.guarantee


def test_roles_choose_the_picture_and_the_fit():
    table = Dataset.of([[1, 2, 3], [4, 5, 6], [7, 9, 8]], [0, 1, 2])
    points = replace(table, roles=Roles(2, 0))
    assert (
        points.plane.tolist() == points.problem("classify")[0].tolist() == [[3, 1], [6, 4], [8, 7]]
    )
    assert [each.tolist() for each in points.problem("regress")] == [[[3], [6], [8]], [1, 4, 7]]
    every = replace(table, roles=Roles(2, 0, (0, 1, 2)))
    assert every.problem("regress")[0].tolist() == [[2, 3], [5, 6], [9, 8]]
    assert every.roles.is_slice("classify") and not points.roles.is_slice("classify")
    assert replace(table, roles=Roles(1, None)).plane.tolist() == [[2, -1], [5, 0], [9, 1]]


def test_edits_in_the_plane_keep_the_other_columns():
    points = replace(Dataset.of([[1, 2, 3], [4, 6, 6]], [0, 1]), roles=Roles(2, 0))
    assert points.placed([1], [[10, 20]]).values[1].tolist() == [20, 6, 10]
    assert points.added([[10, 20]], 1, {}).values[2].tolist() == [20, 4, 10]
    assert points.added([[10, 20]], 1, {1: -5}).values[2].tolist() == [20, -5, 10]
