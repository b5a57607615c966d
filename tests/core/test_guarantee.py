"""No false guarantee: every way of using the sample is either paid for or ends it."""

import itertools
from dataclasses import replace

import numpy as np
import pytest

from marginlab import files, guarantee, sliders
from marginlab.analysis import analyse, assess
from marginlab.dataset import Dataset
from marginlab.document import SampleSpec, Scene
from marginlab.guarantee import Seen, draw, resample, track
from marginlab.solvers.kernels import COEF0, DEGREE, SIGMA
from marginlab.solvers.model import Model
from marginlab.solvers.parameters import REG_C
from marginlab.studies import edits
from support.scenes import changed, drawn, sampled

MOONS = sampled(kernel="rbf", sigma=0.3, C=10, test_size=20)
WIDTHS, STRENGTHS = (len(sliders.positions(each, MOONS)) for each in (SIGMA, REG_C))


def deltas(document):
    analysis = analyse(document)
    assert analysis.guarantee_status.guarantee, analysis.guarantee_status.reason
    return {name: bound.inputs["δ"] for name, bound in analysis.bounds.items() if bound.inputs}


def flaw(document):
    analysis = analyse(document)
    assert not analysis.guarantee_status.guarantee
    used = {bound.inputs["δ"] for bound in analysis.bounds.values() if bound.inputs}
    assert used == {document.bounds.delta}
    assert not analysis.statement().startswith("With")
    return analysis.guarantee_status.reason


def tuned(document, **settings):
    return track(document, changed(document, **settings))


def test_settings_fixed_in_advance_get_half_of_delta():
    assert set(deltas(MOONS).values()) == {0.025}


def test_the_strength_is_paid_for_only_by_the_bounds_that_fix_it():
    found = deltas(tuned(MOONS, C=20))
    assert found["margin-l2"] == found["pac-bayes"] == 0.025
    assert found["compression"] == found["holdout"] == pytest.approx(0.025 / WIDTHS / STRENGTHS)


def test_the_kernel_is_paid_for_by_every_bound():
    found = deltas(tuned(MOONS, sigma=0.5))
    assert found["margin-l2"] == pytest.approx(0.025 / WIDTHS)
    assert found["compression"] == pytest.approx(0.025 / WIDTHS / STRENGTHS)
    poly = sampled(kernel="poly")
    grid = len(sliders.positions(DEGREE, poly)) * len(sliders.positions(COEF0, poly))
    assert deltas(tuned(poly, degree=2))["margin-l2"] == pytest.approx(0.025 / grid)


def test_a_first_value_between_positions_joins_the_grid():
    found = deltas(tuned(sampled(kernel="rbf", sigma=0.333, C=10), C=20))
    assert found["compression"] == pytest.approx(0.025 / (WIDTHS + 1) / STRENGTHS)


def test_settings_without_effect_cost_nothing():
    assert deltas(tuned(MOONS, degree=5, features=4)) == deltas(MOONS)
    assert deltas(replace(MOONS, pinned=Model(method="fisher"))) == deltas(MOONS)


@pytest.mark.parametrize(
    "change",
    [
        {"method": "logistic", "parametrisation": "reg_lambda"},
        {"kernel": "laplacian"},
        {"offset": False},
        {"standardize": True},
        {"delta": 0.1},
        {"theta": 0.1},
        {"norm_bound": 50.0},
        {"radius": 3.0},
        {"sigma": 0.31},
        {"C": 11},
        {"parametrisation": "reg_lambda"},
    ],
    ids=str,
)
def test_any_other_change_ends_it_until_the_next_sample(change):
    after = tuned(MOONS, **change)
    assert flaw(after) == flaw(changed(MOONS, **change))
    back = track(after, replace(after, model=MOONS.model, bounds=MOONS.bounds))
    assert "after the sample was seen" in flaw(back)
    assert analyse(resample(after)).guarantee_status.guarantee == ("standardize" not in change)


def test_features_are_not_paid_for():
    assert "features" in flaw(tuned(sampled(), features=2))
    assert "features" in flaw(tuned(sampled(method="l1-svm", kernel="rbf"), features=2))


def test_edited_points_are_no_sample():
    first = np.array([0])
    for points in (
        MOONS.points.moved(first, MOONS.points.values[0] + 1e-9),
        MOONS.points.without(first),
        MOONS.points.relabelled(first, 1 - MOONS.points.labels[0]),
    ):
        assert "edited" in flaw(replace(MOONS, points=points))
    assert "test points" in flaw(replace(MOONS, test=MOONS.test.without(first)))
    assert "test points" in flaw(replace(MOONS, test=MOONS.points))
    assert "not a random sample" in flaw(drawn([[0, 0, 1], [1, 1, -1]]))


def test_a_point_dragged_out_of_the_box_keeps_its_bounds():
    document = sampled("blobs")
    analysis = analyse(replace(document, points=document.points.moved(np.array([0]), [3, 4])))
    assert analysis.radius == 5
    assert analysis.bounds["margin-l2"].value is not None


def test_stated_limits_must_cover_the_population():
    assert analyse(sampled("blobs")).radius == pytest.approx(np.sqrt(2))
    assert "R = 1.2" in flaw(sampled("blobs", radius=1.2))
    assert "R_y = 0.95" in flaw(sampled("line", 10, target_bound=0.95))
    assert deltas(sampled("line", radius=2.0, target_bound=2.0))


def test_an_inexact_fit_guarantees_nothing():
    analysis = assess(MOONS, replace(analyse(MOONS).solution, status="inexact"))
    assert not analysis.guarantee_status.guarantee
    assert analysis.bounds["compression"].value is None


def test_drawing_the_same_sample_again_forgets_nothing():
    assert flaw(draw(tuned(MOONS, sigma=0.31), MOONS.provenance.spec))


def test_returning_to_an_old_seed_forgets_nothing():
    seen = Seen()
    elsewhere = seen.resample(seen.recall(MOONS))
    back = seen.recall(draw(changed(elsewhere, sigma=0.5), MOONS.provenance.spec))
    assert deltas(back)["margin-l2"] == pytest.approx(0.025 / WIDTHS)
    assert flaw(seen.recall(draw(changed(elsewhere, kernel="poly"), MOONS.provenance.spec)))


def test_undo_forgets_nothing_and_resample_skips_what_was_seen():
    seen = Seen(itertools.count(1))
    seen.recall(changed(seen.recall(MOONS), sigma=0.5))
    assert deltas(seen.recall(MOONS))["margin-l2"] == pytest.approx(0.025 / WIDTHS)
    seeds = [seen.resample(MOONS).provenance.spec.seed for _ in range(3)]
    assert seeds == [2, 3, 4]


def test_undoing_a_drag_brings_the_guarantee_back():
    seen = Seen()
    assert flaw(seen.recall(edits.shifted(seen.recall(MOONS), 0.1, 0)))
    assert deltas(seen.recall(MOONS)) == deltas(MOONS)


def test_a_reopened_scene_stands_only_on_the_settings_first_fixed():
    seen = Seen()
    seen.recall(changed(seen.opened(MOONS), offset=False))
    assert deltas(seen.opened(MOONS)) == deltas(MOONS)
    assert flaw(seen.opened(sampled(kernel="poly", test_size=20)))


def test_a_file_keeps_the_record():
    def saved(document):
        return files.scene_from_text(files.scene_to_text(Scene(document))).document

    moved = tuned(tuned(MOONS, sigma=0.5), sigma=0.3)
    assert deltas(saved(moved)) == deltas(moved) != deltas(MOONS)
    assert flaw(saved(tuned(tuned(MOONS, offset=False), offset=True)))
    drawing = Dataset.from_signs([[-0.0, 0.1], [1 / 3, 7], [2, 2]], [1, -1, 1])
    assert deltas(saved(draw(MOONS, SampleSpec("drawing", 0.1, 30, 0, drawing))))


def test_a_split_is_a_guarantee_from_the_next_sample_on():
    split = edits.split(sampled(size=100), 0.3)
    assert "split" in flaw(split)
    again = resample(split)
    assert (len(again.points), len(again.test)) == (70, 30)
    assert deltas(again)["holdout"] == 0.025


def test_a_new_population_gets_a_model_that_suits_it():
    pixels = drawn([[0, 0, 1], [600, 400, -1]], sigma=100.0, C=10)
    pixels = replace(pixels, points=replace(pixels.points, columns=("px", None)))
    document = guarantee.draw(pixels, SampleSpec("sine", 0.1, 20, 0))
    assert (document.model.task, document.model.method) == ("regress", "ridge")
    assert (document.model.value(SIGMA), document.points.columns) == (1 / 3, (None, None))
    assert deltas(document)


PROVISO = "provided that the settings were chosen without seeing this sample"


def states_the_proviso(document):
    analysis = analyse(document)
    assert analysis.guarantee_status.guarantee
    stated = PROVISO in analysis.guarantee_status.reason
    assert analysis.statement().endswith(f", {PROVISO}.") == stated
    return stated


def test_only_a_seed_that_the_window_picked_needs_no_proviso():
    seen = Seen(itertools.count(70))
    fresh = seen.resample(seen.recall(MOONS))
    spec = fresh.provenance.spec
    assert not states_the_proviso(fresh)
    assert not states_the_proviso(seen.recall(tuned(fresh, C=20)))
    assert not states_the_proviso(seen.recall(draw(fresh, replace(spec, size=80))))
    assert states_the_proviso(MOONS) and states_the_proviso(tuned(MOONS, C=20))
    assert states_the_proviso(seen.recall(draw(fresh, replace(spec, seed=5))))
    assert states_the_proviso(Seen().opened(fresh))


def test_two_windows_on_one_scene_resample_apart():
    def walk():
        seen = Seen()
        document = seen.opened(MOONS)
        return {(document := seen.resample(document)).provenance.spec.seed for _ in range(3)}

    assert len(walk() | walk()) == 6


def test_a_tuned_scene_passes_its_seed_to_no_other_sample():
    seen = Seen(itertools.count(70))
    scene = seen.opened(guarantee.as_tuned(MOONS))
    spec = scene.provenance.spec
    assert "tuned on its sample" in flaw(scene)
    assert seen.after_edit(scene, tuned(scene, C=20)).provenance.spec == spec
    assert seen.after_edit(scene, draw(scene, replace(spec, seed=5))).provenance.spec.seed == 5
    larger = seen.after_edit(scene, draw(scene, replace(spec, size=80)))
    assert larger.provenance.spec == replace(spec, size=80, seed=70)
    assert not states_the_proviso(larger)
