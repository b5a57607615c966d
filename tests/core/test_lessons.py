"""Each lesson's effect really happens in its scene, when one does what its note says."""

from dataclasses import replace

import numpy as np
import pytest

from marginlab import files, lessons, populations, sliders
from marginlab.analysis import analyse
from marginlab.box import Box
from marginlab.extras import extras
from marginlab.guarantee import as_tuned, resample
from marginlab.solvers.parameters import REG_LAMBDA
from marginlab.studies import edits, sweep
from marginlab.studies.losses import losses
from marginlab.studies.rademacher import flips
from marginlab.studies.repeat import repeat
from support.scenes import changed

LESSONS = lessons.lessons()
EVERY_SCENE = (*LESSONS, *lessons.examples())
AXIS = np.linspace(-1, 1, 60)


def lesson(number):
    return LESSONS[number - 1].scene().document


def fit(document, **settings):
    return analyse(changed(document, **settings)).solution


def dragged(document, index, to):
    return replace(document, points=document.points.moved(np.array([index]), to))


def degrees_between(one, other):
    cosine = one.w @ other.w / np.linalg.norm(one.w) / np.linalg.norm(other.w)
    return np.degrees(np.arccos(min(cosine, 1.0)))


@pytest.mark.parametrize("entry", EVERY_SCENE, ids=lambda entry: entry.name)
def test_a_scene_opens_fitted_and_in_view(entry):
    scene = entry.scene()
    analysis, seen, box = (
        analyse(scene.document),
        Box.around(scene.document.points.values),
        scene.layout.box,
    )
    assert entry.title == scene.document.title != ""
    assert analysis.solution.status == "optimal"
    assert not analysis.guarantee_status.guarantee
    if scene.document.provenance:
        assert scene.document == as_tuned(scene.document)
        assert scene.document.points == populations.sample(scene.document.provenance.spec)
        assert analyse(resample(scene.document)).guarantee_status.guarantee
    assert box.left < seen.left < seen.right < box.right
    assert box.bottom < seen.bottom < seen.top < box.top
    sweepable = [each.name for each in sweep.parameters(scene.document)]
    assert scene.layout.slider in (None, *sweepable)


def test_the_thirteen_notes_are_short_and_have_three_parts():
    assert len(LESSONS) == 13
    for entry in LESSONS:
        note = entry.scene().document.note
        assert [part.split()[0] for part in note.split("\n\n")[1:]] == ["Try:", "Notice:"]
        assert len(note.split()) <= 90


def test_the_opening_example_usually_guarantees_less_than_a_half():
    document, values = lessons.opening_scene().document, []
    assert lessons.examples()[0].scene().document == document
    assert len(document.points) == 50
    for _ in range(101):
        analysis = analyse(document := resample(document))
        assert analysis.guarantee_status.guarantee
        values.append(analysis.bounds[analysis.leading].value)
    assert np.median(values) < 0.45


def test_least_squares_needs_its_offset_until_the_points_are_centred():
    document = lesson(1)
    free, centred = fit(document), fit(edits.centred(document), offset=False)
    assert fit(document, offset=False).objective > 5 * free.objective
    assert (centred.w[0], centred.objective) == pytest.approx((free.w[0], free.objective))


def test_ridge_cures_overfitting_and_then_underfits():
    found = sweep.sweep(document := lesson(2), REG_LAMBDA)
    true = dict(zip(found.values, found.curve("true_mse").values, strict=True))
    assert np.all(np.diff(found.curve("train_mse").values) > -1e-12)
    assert 3 * true[0.02] < min(true[document.model.strength], true[100])
    assert np.ptp(fit(document, strength=100).decision(AXIS[:, None])) < 0.2


def test_the_lasso_keeps_only_odd_powers_and_ridge_keeps_all():
    document = lesson(3)
    assert np.all(fit(document).w != 0)
    w = fit(document, strength=0.5).w
    assert np.all(w[1::2] == 0)
    assert np.count_nonzero(w) >= 2
    ridge = sweep.sweep(changed(document, method="ridge"), REG_LAMBDA)
    assert [abs(path.values[ridge.values == 0.5][0]) > 1e-3 for path in ridge.weights] == [True] * 6


def test_an_outlier_swings_fisher_and_not_the_svm():
    scene = LESSONS[3].scene()
    document = scene.document
    index = document.points.values[:, 0].argmax()
    far = dragged(document, index, [scene.layout.box.right - 0.2, document.points.values[index, 1]])
    before, after = analyse(document), analyse(far)
    assert fit(document, method="ridge").w == pytest.approx(before.solution.w)
    assert degrees_between(before.solution, after.solution) > 15
    assert after.pinned.w == pytest.approx(before.pinned.w)
    assert after.pinned.b == pytest.approx(before.pinned.b)


def test_one_point_squeezes_the_hard_margin_and_then_ends_it():
    document = lesson(5)
    start, (xy, labels) = fit(document), document.points.problem("classify")
    for index in start.support:
        middle = xy[labels != labels[index]].mean(axis=0)
        path = np.linspace(xy[index], middle, 40)
        analyses = [analyse(dragged(document, index, place)) for place in path]
        margins = [each.solution.margin for each in analyses if each.solution.has_fit]
        assert min(margins) < start.margin / 10
        assert analyses[-1].solution.status == "not-separable"
        assert extras(analyses[-1]).hulls is not None


def test_a_larger_lambda_buys_a_wider_band_with_slack():
    narrow, wide = fit(lesson(6)), fit(lesson(6), strength=3)
    assert wide.margin > 2 * narrow.margin
    assert wide.losses.sum() > 2 * narrow.losses.sum()
    assert len(wide.support) > 2 * len(narrow.support)


def test_only_support_vectors_matter():
    before = analyse(document := lesson(7))
    index = (before.solution.y * before.solution.values).argmax()
    nudged = analyse(dragged(document, index, document.points.values[index] + 0.02))
    kept = edits.only_support_vectors(nudged)
    assert len(kept.points) < len(document.points) / 5
    for solution in (nudged.solution, fit(kept)):
        assert solution.grid(AXIS, AXIS) == pytest.approx(
            before.solution.grid(AXIS, AXIS), abs=1e-6
        )


def test_squares_and_the_quadratic_kernel_both_separate_the_rings():
    document = lesson(8)
    assert fit(document, method="hard-svm").status == "not-separable"
    explicit, kernel = fit(document, features=2), fit(document, features=2, kernel="poly")
    for solution in (explicit, kernel):
        assert np.all(solution.y * solution.values > 0)
    assert np.mean(explicit.grid(AXIS, AXIS) * kernel.grid(AXIS, AXIS) > 0) > 0.98


def test_the_logistic_loss_fades_on_one_side_and_is_straight_on_the_other():
    document = lesson(9)
    index = document.points.signs.argmax()

    def seen_at(place):
        found = losses(analyse(dragged(document, index, place)))
        at_point = {curve.title: curve.at_points[index] for curve in found.curves}
        return found.places[index], at_point["Logistic"], at_point["Squared"]

    assert 0 < seen_at([1.4, 1.4])[1] < 0.01
    margin, logistic, squared = seen_at([-1.4, -1.4])
    assert logistic == pytest.approx(-margin / np.log(2), rel=0.02)
    assert squared > 3 * logistic


def test_the_fit_to_coin_flips_halves_with_four_times_the_points():
    few, many = (
        flips(analyse(document), 300)
        for document in (lesson(10), sweep.adopt(lesson(10), populations.SIZE, 100))
    )
    assert len(few.signs) == 25
    for found in (few, many):
        assert np.all(found.running_mean[100:] < found.chain.trace)
    assert many.running_mean[-1] / few.running_mean[-1] == pytest.approx(0.5, abs=0.07)


def test_the_margin_bound_is_lowest_at_a_middling_theta():
    document = resample(lesson(11))
    analyses = [analyse(document), *(analyse(changed(document, theta=t)) for t in (0.4, 1.0))]
    small, middling, large = (each.bounds["margin-l2"] for each in analyses)
    assert small.terms["complexity"] > middling.terms["complexity"] > large.terms["complexity"]
    assert small.terms["empirical"] < middling.terms["empirical"] < large.terms["empirical"]
    assert 1.5 * middling.value < min(small.value, large.value)
    assert [each.guarantee_status.guarantee for each in analyses] == [True, False, False]


def test_the_ridge_bound_needs_thousands_of_points():
    document = lesson(12)
    assert 30_000 in sliders.positions(populations.SIZE, document)
    few, many = analyse(document), analyse(sweep.adopt(document, populations.SIZE, 30_000))
    assert few.bounds["ridge"].vacuous
    assert extras(few).points_needed["ridge"] > 2000
    assert not many.bounds["ridge"].vacuous
    assert extras(few).true_error.value == pytest.approx(extras(many).true_error.value, rel=0.25)


def test_the_bounds_hold_and_the_training_error_does_not():
    found = repeat(lesson(13))
    assert len(found.true_errors) == 200
    *others, witness = found.tallies
    assert all(np.all(found.true_errors + 0.1 < each.values) for each in others)
    assert (witness.name, witness.applied, witness.broken) == ("witness", 50, 0)
    assert found.training.broken > 120


def test_a_folder_of_scenes_is_listed_in_natural_order(tmp_path):
    for name in ("10 last", "2 middle", "1 First"):
        files.save(LESSONS[0].scene(), tmp_path / f"{name}.mlab")
    (tmp_path / "3 damaged.MLAB").write_text("1,2,1\n3,4,-1\n")
    (tmp_path / "._1 First.mlab").write_bytes(b"\0")
    (tmp_path / "notes.txt").write_text("Week 1")
    found = lessons.in_folder(tmp_path)
    assert [entry.name for entry in found] == ["1 First", "2 middle", "3 damaged", "10 last"]
    assert found[2].title == "3 damaged"
    with pytest.raises(files.FileError, match="not a scene"):
        found[2].scene()


def test_a_folder_without_scenes_is_refused(tmp_path):
    with pytest.raises(files.FileError, match=r"no \.mlab scenes"):
        lessons.in_folder(tmp_path)
    with pytest.raises(files.FileError, match="cannot be read"):
        lessons.in_folder(tmp_path / "missing")
