import pickle
from dataclasses import replace

import numpy as np
import pytest

from marginlab.analysis import analyse
from marginlab.dataset import Dataset
from marginlab.document import Document, SampleSpec
from marginlab.extras import TrueError, extras
from marginlab.guarantee import draw
from marginlab.solvers.model import Model
from support.scenes import Cancelled, cancel_after, changed, drawn, sampled


def test_true_error_of_a_known_fit():
    # One spot in five has the label of the other side.
    drawing = Dataset.from_signs([[-1, 0], [-1, 0], [1, 0], [1, 0], [1, 0]], [-1, -1, 1, 1, -1])
    found = extras(
        analyse(draw(Document(), SampleSpec("drawing", 0.01, 300, 0, drawing)))
    ).true_error
    assert abs(found.value - 0.2) < 1.5 * found.precision
    assert found.standard_error == pytest.approx(np.sqrt(0.16 / found.size), rel=0.02)


def test_true_mse_of_a_line():
    analysis = analyse(sampled("line", 10, noise=0, strength=5))
    found, fit = extras(analysis).true_error, analysis.solution
    assert abs(found.value - (fit.w[0] - 0.7) ** 2 / 3 - fit.b**2) < 1.5 * found.precision


def test_no_error_seen_is_not_called_certain():
    assert extras(analyse(sampled("blobs", 2000, noise=0.05))).true_error.precision > 0
    assert TrueError(0.12345, 0.001, 100_000).text == "0.1235 ± 0.0020"


def test_a_pinned_model_is_scored_like_the_main_one():
    document = sampled(test_size=30)
    both = analyse(replace(document, pinned=Model(method="fisher")))
    alone = analyse(changed(document, method="fisher"))
    assert both.pinned_scores == alone.scores
    assert extras(both).pinned_true_error == extras(alone).true_error


@pytest.mark.parametrize(
    ("document", "name"),
    [
        (sampled("moons", 20, kernel="rbf"), "margin-l2-textbook"),
        (sampled("blobs", 20, offset=False), "stability"),
        (sampled("line", 50, offset=False), "ridge"),
    ],
)
def test_the_points_needed_are_about_enough(document, name):
    def vacuous_with(count):
        copies = int(count / len(document.points))
        points = document.points.only(np.tile(np.arange(len(document.points)), copies))
        return (
            analyse(changed(replace(document, points=points), strength=copies)).bounds[name].vacuous
        )

    document = changed(document, delta=0.1)  # illustrative, like its copies
    found = extras(analyse(document))
    needed = found.points_needed[name]
    assert vacuous_with(0.8 * needed)
    assert not vacuous_with(needed + len(document.points))
    assert f"{needed:,}" in found.remedy(name)


def test_no_number_of_points_helps_a_useless_fit():
    found = extras(analyse(sampled("checkerboard", 200, method="fisher")))
    assert found.points_needed["pac-bayes"] is None or found.points_needed["pac-bayes"] > 1000
    assert extras(analyse(drawn([[0, 0, 1], [1, 0, -1]]))).points_needed["compression"] is None


def test_results_are_small_and_can_be_cancelled():
    analysis = analyse(sampled(size=1000, kernel="rbf"))
    assert len(pickle.dumps(analysis)) < 200_000
    found = extras(analysis)
    assert len(pickle.dumps(replace(found, floor=None))) < 100_000
    assert len(pickle.dumps(found.floor)) < 10_000
    with pytest.raises(Cancelled):
        extras(analysis, cancel_after(3))
