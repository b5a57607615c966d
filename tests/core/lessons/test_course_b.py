"""Each step of course B: what its text says happens, when one does what it says."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from marginlab import populations, sliders
from marginlab.analysis import analyse
from marginlab.extras import extras
from marginlab.files.scene.patches import scenes_of
from marginlab.guarantee import resample
from marginlab.solvers.parameters import REG_LAMBDA
from marginlab.studies import sweep, weight_space
from marginlab.studies.lift import lift, pair
from marginlab.studies.losses import losses
from marginlab.studies.noise_dimensions import NOISE_DIMENSIONS
from marginlab.studies.projection import projection
from marginlab.studies.proofs import balls
from marginlab.studies.proofs.contraction import contraction
from marginlab.studies.proofs.cross_terms import cross_terms
from marginlab.studies.proofs.replace_one import replace_one
from marginlab.studies.rademacher import flips
from marginlab.studies.repeat import repeat
from support.lessons import at_step, entry
from support.scenes import changed

LESSONS = "hard-margin", "margin-bound", "complexity", "norms", "kernels", "losses", "stability"
TEXTBOOK = "margin-l2-textbook"


@cache
def steps_of(lesson):
    return entry("course-b", lesson).scene().document.lesson.steps


def at(title):
    (lesson,) = (name for name in LESSONS if title in (step.title for step in steps_of(name)))
    return at_step("course-b", lesson, title)


def options(step):
    return step.scene.layout.views[0].options


def slid(step, **settings):
    return analyse(changed(step.document, **settings))


def dragged(step, index, to):
    points = step.document.points.moved(np.array([index]), to)
    return analyse(replace(step.document, points=points))


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_keeps_to_the_notation_and_names_its_bounds_from_the_start(name):
    lesson = entry("course-b", name).scene().document.lesson
    assert lesson.steps[0].bounds is not None
    for step, scene in zip(lesson.steps, scenes_of(lesson), strict=True):
        assert step.formula and scene.layout.notation == "course-b"
        assert not scene.document.model.offset


def test_one_point_squeezes_the_widest_band():
    step = at("The widest band")
    fit = step.analysis.solution
    assert (fit.y * fit.values).min() == pytest.approx(1)
    for index in fit.support:
        assert dragged(step, index, 0.02 * fit.X[index]).solution.margin < fit.margin / 20


def test_the_fit_is_the_nearest_allowed_w_and_ignores_the_other_half_planes():
    step = at("Each point is a half-plane")
    fit = step.analysis.solution
    ws = np.random.default_rng(0).uniform(-5, 5, (100_000, 2))
    allowed = ws[np.all(fit.y * (ws @ fit.X.T) >= 1, axis=1)]
    assert fit.norm_w <= np.linalg.norm(allowed, axis=1).min() < 1.02 * fit.norm_w
    for index in set(range(len(fit.y))) - set(fit.support):
        assert dragged(step, index, 1.3 * fit.X[index]).solution.w == pytest.approx(fit.w)


def test_the_smallest_margin_decides_the_length():
    step = at("Length and direction")
    sample, angle = projection(step.analysis).sample, options(step)["angle"]
    alpha = 1 / sample.smallest_margin(angle)
    assert (alpha * sample.y * sample.along(angle)).min() == pytest.approx(1)
    assert alpha > 1.5 * step.analysis.solution.norm_w


def test_the_peak_of_the_smallest_margin_is_the_svm():
    analysis = at("The best direction").analysis
    found = projection(analysis)
    assert found.margin.peak == pytest.approx(found.fitted, abs=0.1)
    height = found.sample.smallest_margin(found.margin.peak)
    assert height == pytest.approx(1 / analysis.solution.norm_w, rel=1e-3)


def test_the_margin_theorem_is_the_formula_shown_and_holds_on_new_samples():
    document = at("The margin theorem").document
    for _ in range(3):
        analysis = analyse(document := resample(document))
        fit, theta, m = analysis.solution, document.bounds.theta, len(document.points)
        delta = analysis.guarantee_status.deltas[TEXTBOOK]
        by_hand = np.mean(fit.y * fit.values / fit.norm_w <= theta)
        by_hand += 2 * np.linalg.norm(fit.X) / (m * theta) + 3 * np.sqrt(np.log(2 / delta) / 2 / m)
        assert analysis.guarantee_status.guarantee
        assert analysis.bounds[TEXTBOOK].value == pytest.approx(by_hand)
        assert extras(analysis).true_error.value < by_hand < 0.5


def test_a_middling_theta_is_best_and_choosing_it_ends_the_guarantee():
    step = at("The price of θ")
    analyses = slid(step, theta=0.05), step.analysis, slid(step, theta=0.8)
    small, middling, large = (each.bounds[TEXTBOOK] for each in analyses)
    assert small.terms["complexity"] > 5 * middling.terms["complexity"]
    assert large.terms["empirical"] > 5 * middling.terms["empirical"]
    assert 2 * middling.value < min(small.value, large.value)
    assert [each.guarantee_status.guarantee for each in analyses] == [False, True, False]


@pytest.mark.parametrize("theta", [0.2, 0.4, 0.8])
def test_the_ramp_lies_between_the_steps_and_stretches_by_one_over_theta(theta):
    error, ramp, margin_error = contraction(slid(at("The ramp"), theta=theta)).sandwich
    assert 0 < error < ramp < margin_error
    found = contraction(slid(at("The ramp has a slope"), theta=theta))
    assert found.stretch == pytest.approx(1 / theta)


def test_the_ramps_agree_with_coins_less_than_the_ball_over_theta():
    found = contraction(at("Contraction").analysis, with_coins=True).suprema
    assert 0 < found.ramps.mean() < found.ball.mean() - found.allowance


@pytest.mark.parametrize("count", [1, 2, 3])
def test_the_best_w_points_along_the_walk_or_to_a_corner(count):
    round_ = flips(at("Cauchy–Schwarz").analysis, count)
    end = round_.walk[-1]
    assert round_.w == pytest.approx(end / np.linalg.norm(end))
    assert round_.correlations[-1] == pytest.approx(np.linalg.norm(end) / len(round_.signs))
    step = at("The l1 ball has corners")
    sharp = flips(step.analysis, count, options(step)["ball"])
    assert sorted(np.abs(sharp.w)) == [0, 1]
    assert sharp.correlations[-1] == pytest.approx(np.abs(sharp.walk[-1]).max() / len(sharp.signs))


def test_the_mean_length_is_under_the_root_of_the_mean_square():
    term = cross_terms(at("Jensen").analysis, squared=False).terms["ball"]
    assert np.sqrt(np.mean(term.lengths**2)) == pytest.approx(term.trace, rel=0.03)
    assert term.lengths.mean() < 0.95 * term.trace


def test_only_the_diagonal_survives():
    analysis = at("The cross terms vanish").analysis
    found, squares = cross_terms(analysis, squared=False), (analysis.solution.X**2).sum(axis=1)
    first, last = (np.abs(found.averaged("ball", k) - np.diag(squares)).max() for k in (1, 2000))
    assert last < first / 10


def test_four_times_the_points_halve_the_complexity():
    step = at("One over root m")
    more = analyse(sweep.adopt(step.document, populations.SIZE, 100))
    few, many = (flips(each, options(step)["count"]) for each in (step.analysis, more))
    assert len(few.signs) == 25
    for found in (few, many):
        assert found.running_mean[-1] < found.chain.trace < np.sqrt(2 / len(found.signs))
    assert many.running_mean[-1] / few.running_mean[-1] == pytest.approx(0.5, abs=0.07)


def test_the_bound_holds_on_all_200_samples():
    found = repeat(at("Does the bound hold?").document)
    (tally,) = (each for each in found.tallies if each.name == TEXTBOOK)
    assert (tally.applied, tally.broken) == (200, 0)
    assert np.all(found.true_errors + 0.3 < tally.values) and tally.median < 1
    assert 80 < found.training.broken < 120


@pytest.mark.parametrize("d", [2, 4, 50])
def test_each_ball_must_grow_by_root_d(d):
    assert options(at("l2 weights in an l1 ball"))["chart"] == "weights"
    disc = np.vstack([balls.l2_ball(), balls.diagonal(d)])
    assert (np.abs(disc) @ [1, np.sqrt(d - 1)]).max() == pytest.approx(np.sqrt(d))
    assert options(at("A cube of points in an l2 ball"))["chart"] == "points"
    assert np.linalg.norm(balls.max_ball(d), axis=1).max() == pytest.approx(np.sqrt(d))


def test_each_bound_wins_in_its_own_setting():
    prices = balls.prices(np.array(float(options(at("Each loses √d"))["d"])))
    assert 2 * prices.l1_own < prices.l1_borrowed
    assert 2 * prices.l2_own < prices.l2_borrowed


def test_noise_ruins_the_l2_bound_and_not_the_l1():
    step = at("Useless features")
    assert step.scene.layout.slider == NOISE_DIMENSIONS.name
    found = sweep.sweep(step.document, NOISE_DIMENSIONS)
    l2, l1 = (found.curve(name).values for name in ("margin-l2", "margin-l1"))
    assert found.values[-1] == 200
    assert l2[0] < l1[0] < l1[-1] < 0.7 and l2[-1] > 1


def test_the_rings_differ_only_in_their_distance_from_the_centre():
    fit = at("Not separable").analysis.solution
    distances = np.linalg.norm(fit.X, axis=1)
    assert fit.status == "not-separable"
    assert distances[fit.y > 0].max() < distances[fit.y < 0].min()


def test_the_outer_ring_rises_above_the_inner():
    analysis = at("A third feature").analysis
    heights, y = lift(analysis, "radius").points.at(1)[:, 2], analysis.solution.y
    assert heights[y < 0].min() > heights[y > 0].max()


def test_the_plane_separates_the_rings_and_cuts_out_a_circle():
    found = lift(at("A plane up there, a circle down here").analysis, "radius")
    (cut,) = found.boundary
    radii = np.linalg.norm(cut - (cut.min(axis=0) + cut.max(axis=0)) / 2, axis=1)
    assert found.errors == 0
    assert radii == pytest.approx(radii.mean(), rel=0.01)


def test_the_product_separates_opposite_corners():
    step = at("Another pattern, another feature")
    fit = step.analysis.solution
    assert np.all(np.sign(fit.X.prod(axis=1)) == fit.y)
    assert lift(step.analysis, options(step)["feature"]).errors == 0


def test_the_scenes_kernel_is_the_inner_product_of_the_features():
    step = at("The kernel trick")
    fit = step.analysis.solution
    assert fit.status == "optimal"
    for other in range(1, 10):
        found = pair(fit, options(step)["feature"], 0, other)
        assert found.inner_product == pytest.approx(found.kernel)
        assert found.kernel == pytest.approx(fit.space.gram(fit.X)[0, other])


def test_the_gaussian_fit_is_a_finite_sum_with_a_radius_of_one():
    analysis = at("Infinitely many features").analysis
    fit = analysis.solution
    K = np.exp(-((fit.X[:, None] - fit.X) ** 2).sum(axis=2) / (2 * 0.3**2))
    assert K @ (fit.alphas * fit.y) == pytest.approx(fit.values)
    assert analysis.radius == 1 and analysis.scores.train == 0
    assert analysis.bounds[TEXTBOOK].value is not None


def test_added_features_ruin_the_growth_bound_and_leave_the_margin_bound():
    step = at("Dimensions or margins?")
    few, many = step.analysis, slid(step, features=15)
    assert (len(few.solution.w), len(many.solution.w)) == (2, 135)
    assert few.bounds["growth"].value < 0.1 and many.bounds["growth"].value > 0.9
    assert few.bounds[TEXTBOOK].value < many.bounds[TEXTBOOK].value < 0.6
    assert many.bounds[TEXTBOOK].value < 1.15 * few.bounds[TEXTBOOK].value
    assert extras(many).true_error.value < 0.01
    short, long = (np.sqrt(e.solution.space.diagonal(e.solution.X).sum()) for e in (few, many))
    assert long < 1.3 * short


def test_a_larger_lambda_buys_a_wider_band_with_slack():
    step = at("The soft margin")
    narrow, wide = step.analysis.solution, slid(step, strength=3).solution
    assert slid(step, method="hard-svm").solution.status == "not-separable"
    assert wide.margin > 2 * narrow.margin
    assert wide.losses.sum() > 1.5 * narrow.losses.sum()
    assert len(wide.support) > 1.5 * len(narrow.support)


def test_a_point_that_crosses_the_band_climbs_the_hinge():
    step = at("A penalty and a loss")
    index, paid = step.analysis.solution.y.argmax(), []
    for place in (0.6, 0.0, -0.6):
        fit = dragged(step, index, [place, place]).solution
        hinge = np.maximum(0, 1 - fit.y * fit.values)
        assert fit.objective == pytest.approx(fit.reg_lambda / 2 * fit.norm_w**2 + hinge.sum())
        paid.append(hinge[index])
    assert paid[:2] == [0, 1] and paid[2] > 2


def test_the_lasso_keeps_only_odd_powers():
    step = at("The lasso")
    assert np.all(step.analysis.solution.w != 0)
    assert list(slid(step, strength=0.5).solution.w != 0) == [True, False] * 3


def test_the_diamond_touches_with_a_corner_and_the_disc_does_not():
    diamond, disc = at("The diamond"), at("The disc")
    free = slid(diamond, method="least-squares").solution.w
    corner, round_ = diamond.analysis.solution.w, disc.analysis.solution.w
    assert corner[0] > 0 and corner[1] == 0
    assert np.all((round_ > 0.1) & (round_ < free))
    for step, order in ((diamond, 1), (disc, 2)):
        fit, rim = step.analysis.solution, balls.l2_ball()
        rim *= np.linalg.norm(fit.w, order) / np.linalg.norm(rim, order, axis=1, keepdims=True)
        loss = weight_space.slice_of(fit, penalty=False)
        assert loss.at(rim).min() == pytest.approx(loss.at(fit.w[None])[0], rel=2e-3)


def test_the_logistic_loss_fades_on_one_side_and_is_straight_on_the_other():
    step = at("The logistic loss")
    index = step.document.points.signs.argmax()

    def seen_at(place):
        found = losses(dragged(step, index, place))
        (curve,) = (each for each in found.curves if each.minimised)
        return found.places[index], curve.at_points[index]

    assert 0 < seen_at([1.4, 1.4])[1] < 0.01
    margin, loss = seen_at([-1.4, -1.4])
    assert loss == pytest.approx(-margin / np.log(2), rel=0.02)


def test_one_point_changes_the_fit_less_as_lambda_grows():
    weak, strong = (
        replace_one(step.analysis, options(step)["point"] - 1, options(step)["to"])
        for step in (at("Replace one point"), at("The penalty steadies the fit"))
    )
    assert weak.changes[weak.own] > 5 * strong.changes[strong.own] > 0
    assert np.all(weak.changes <= weak.distances + 1e-9)
    assert np.all(weak.distances <= weak.envelope)
    huge = slid(at("The penalty steadies the fit"), strength=1000).solution
    assert huge.losses == pytest.approx(1, abs=0.02)


def test_the_stability_bound_needs_a_large_lambda():
    step = at("A bound from stability")
    assert 1000 in sliders.positions(REG_LAMBDA, step.document)
    assert extras(step.analysis).true_error.value < step.analysis.bounds["stability"].value < 0.7
    assert slid(step, strength=1000).bounds["stability"].value > 1
