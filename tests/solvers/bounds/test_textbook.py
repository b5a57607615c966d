import json
import math
import re
from dataclasses import replace

import numpy as np
import pytest

from marginlab import files, guarantee
from marginlab.analysis import analyse, bound_inputs
from marginlab.document import Scene
from marginlab.solvers.bounds import textbook
from marginlab.solvers.parameters import COARSE
from support.scenes import changed, sampled

DOCUMENTS = {
    "no offset": sampled("blobs", 300, offset=False),
    "offset": sampled("moons", 50, kernel="rbf", sigma=0.3),
    "l1": sampled("overlapping-blobs", 50, method="l1-logistic", features=2),
    "tiny f": sampled("blobs", 50, method="fisher", strength=1e5, offset=False),
    "ridge": sampled("line", 50, offset=False),
    "ridge with an offset": sampled("sine", 50, noise=0.2, features=3),
}


def as_taught(document):
    analysis = analyse(document)
    bounds = textbook.fixed(bound_inputs(document, analysis.solution, analysis.scores))
    return guarantee.track(document, replace(document, bounds=bounds))


def by_hand(numbers):
    plain = re.sub(r"√([\d.e+-]+)", r"√(\1)", numbers).replace("√", "sqrt").replace("·", "*")
    return eval(plain, {"sqrt": math.sqrt, "ln": math.log})


@pytest.mark.parametrize("document", DOCUMENTS.values(), ids=DOCUMENTS)
def test_a_student_gets_the_same_figure_from_round_limits(document):
    analysis, task = analyse(as_taught(document)), document.model.task
    bound, settings = analysis.bounds[textbook.THEOREMS[task].name], analysis.document.bounds
    lines = textbook.working(bound, task)
    assert [by_hand(each.numbers) for each in lines] == pytest.approx(
        [e.value for e in lines], 2e-4
    )
    assert sum(each.value for each in lines) == pytest.approx(bound.value)
    assert bound.inputs["δ"] == 0.05 and not analysis.guarantee_status.guarantee
    for limit in (
        settings.norm_bound,
        settings.radius or 1,
        settings.theta or settings.target_bound,
    ):
        assert float(f"{limit:e}".partition("e")[0]) in COARSE


def test_without_an_offset_it_is_the_theorem_of_the_lecture():
    analysis = analyse(as_taught(DOCUMENTS["no offset"]))
    fit, B, theta = analysis.solution, analysis.document.bounds.norm_bound, analysis.theta
    share = np.mean(fit.y * fit.values <= theta + 1e-9)
    complexity = 2 * B * np.linalg.norm(fit.X) / 300 / theta
    expected = share + complexity + 3 * math.sqrt(math.log(2 / 0.05) / 600)
    assert analysis.bounds["margin-l2-textbook"].value == pytest.approx(expected) and expected < 1


def test_the_next_sample_has_a_guarantee_with_the_whole_delta_and_none_for_tuning():
    document = guarantee.resample(as_taught(DOCUMENTS["offset"]))

    def guaranteed(**settings):
        analysis = analyse(guarantee.track(document, changed(document, **settings)))
        assert {each.inputs["δ"] for each in analysis.bounds.values() if each.inputs} == {0.05}
        names = "margin-l2-textbook", "compression"
        return [analysis.guarantee_status.of(name).guarantee for name in names]

    assert guaranteed() == [True, True]
    assert guaranteed(strength=2.0) == [True, False]  # the margin bound holds for every w
    assert guaranteed(sigma=0.5) == [False, False]


def test_taking_the_whole_delta_after_the_sample_was_seen_is_a_choice():
    document = DOCUMENTS["offset"]
    after = guarantee.track(
        document, replace(document, bounds=replace(document.bounds, textbook=True))
    )
    assert not analyse(after).guarantee_status.of("margin-l2").guarantee


def test_it_is_saved():
    scene = Scene(guarantee.resample(as_taught(DOCUMENTS["ridge"])))
    text = files.scene_to_text(scene)
    assert json.loads(text)["version"] == 2 and files.read_text(text) == scene
