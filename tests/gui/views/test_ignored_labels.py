"""A regression or a one-class fit is one real function, however many classes the points have."""

from dataclasses import replace

from marginlab.document import Scene
from marginlab.studies import sweep
from marginlab.studies.noise_dimensions import NOISE_DIMENSIONS
from support.scenes import sampled


def test_what_needs_two_labels_is_refused_for_one_class_among_three(ui):
    document = sampled("three-blobs", 20, method="one-class", kernel="rbf")
    assert NOISE_DIMENSIONS not in sweep.parameters(document)
    ui.show(Scene(document))
    assert "two classes" in ui.open_view("largest-gap").current_figures()[0].message


def test_the_sum_of_a_fit_that_ignores_three_classes_is_drawn(ui):
    document = sampled("three-blobs", 20, method="one-class")
    points = replace(document.points, values=document.points.values + 3)
    ui.show(Scene(replace(document, points=points)))
    view = ui.open_view("sum")
    assert view.result.chain is not None and view.current_figures()[0].marks


def test_tuning_does_not_call_one_classs_false_alarms_errors(ui):
    ui.show(Scene(sampled("moons", 12, method="one-class")))
    assert ui.open_view("tuning").measure.currentText() == "Left-out points outside"
