"""Course A up to the dual: what each step claims happens, when one does what its text says."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from pytest import approx

from marginlab import populations
from marginlab.analysis import analyse
from marginlab.box import Box
from marginlab.evaluation import point_errors
from marginlab.files.scene.patches import scenes_of
from marginlab.picture import Lattice
from marginlab.solvers.parameters import REG_GAMMA
from marginlab.studies import sweep
from marginlab.studies.dual import dual, normal_equations
from marginlab.studies.dual_play import play, rebalanced
from marginlab.studies.kernelising import kernelising
from marginlab.studies.losses import TITLES, losses
from marginlab.studies.manual_fit import score_line
from marginlab.studies.partial_sums import partial_sum, sum_of
from marginlab.studies.projection import projection
from marginlab.studies.weight_space import place_of, slice_of
from support.lessons import at_step, entry
from support.scenes import changed

LESSONS = "01-", "02-", "03-", "04-", "05-", "06-"
AXIS = np.linspace(-1, 1, 30)
LATTICE = Lattice(Box(-1, 1, -1, 1), 30, 30)


@cache
def at(lesson, title):
    return at_step("course-a", LESSONS[lesson - 1], title)


def option(step, name):
    return step.scene.layout.views[0].options[name]


def fit(document, **settings):
    return analyse(changed(document, **settings)).solution


def dragged(step, index, to):
    points = step.document.points.moved(np.array([index]), np.array(to, dtype=float))
    return analyse(replace(step.document, points=points))


def errors(document, **settings):
    """On the sample, and on fresh points."""
    solution, task = fit(document, **settings), document.model.task
    X, y = populations.fresh(document.provenance.spec, 5000, "test").problem(task)
    on_sample = point_errors(solution, solution.y, solution.values)
    return on_sample.mean(), point_errors(solution, y, solution.decision(X)).mean()


def degrees(solution):
    return np.degrees(np.arctan2(solution.w[1], solution.w[0]))


def margins(solution):
    return solution.y * solution.values


def loss_curve(analysis, name):
    return next(each for each in losses(analysis).curves if each.title == TITLES[name])


def only_first_row_and_column(before, after):
    differs = ~np.isclose(before, after)
    return differs[0].all() and differs[:, 0].all() and not differs[1:, 1:].any()


def played(step, shares):
    return play(step.analysis, None if shares is None else tuple(shares), LATTICE)


@pytest.mark.parametrize("lesson", LESSONS)
def test_every_step_is_fitted_in_the_notation_of_the_course_and_shows_no_bound(lesson):
    whole = entry("course-a", lesson).scene().document.lesson
    for place, scene in enumerate(scenes_of(whole)):
        analysis = analyse(scene.document)
        assert analysis.solution.status == "optimal"
        assert scene.layout.notation == "course-a"
        assert scene.document.model.parametrisation == REG_GAMMA.name
        assert whole.bounds_at(place) == ()
        assert not analysis.guarantee_status.guarantee


def test_least_squares_has_the_least_area_and_leans_towards_a_dragged_point():
    step = at(1, "Least squares")
    (x, y), before = step.document.points.values.T, step.analysis.solution
    assert before.w[0] == approx(x @ y / (x @ x))
    index = x.argmax()
    after = dragged(step, index, [x[index], y[index] + 0.6]).solution
    assert after.values[index] > before.values[index] + 0.05
    assert after.losses[index] > before.losses[index]


def test_the_offset_frees_the_line_to_pass_through_the_mean():
    without, free = (
        at(1, each).analysis.solution for each in ("A line through the origin", "The offset")
    )
    assert without.b == 0 and free.b > 0.5
    assert without.objective > 5 * free.objective
    assert free.w[0] * free.X[:, 0].mean() + free.b == approx(free.y.mean())


def test_both_errors_fall_up_to_a_cubic_and_then_only_the_training_error():
    cubic, ninth = at(1, "Curves are linear too"), at(1, "Overfitting")
    assert np.all(np.less(errors(cubic.document), errors(cubic.document, features=1)))
    (train, true), (train_9, true_9) = errors(cubic.document), errors(ninth.document)
    assert train_9 < train and true_9 > 3 * true
    assert ninth.analysis.solution.norm_w > 20 * cubic.analysis.solution.norm_w


def test_ridge_cures_overfitting_and_then_goes_flat():
    document = at(1, "Ridge").document
    gammas = sweep.positions(document, REG_GAMMA)
    train, true = np.transpose([errors(document, strength=each) for each in gammas[::3]])
    assert np.all(np.diff(train) > -1e-12)
    assert 2 * errors(document)[1] < min(true[0], true[-1])
    assert np.ptp(fit(document, strength=gammas[-1]).decision(AXIS[:, None])) < 0.2


def test_following_the_arrow_leads_to_the_fit():
    step = at(1, "The objective is a bowl")
    bowl, v, lengths = slice_of(step.analysis.solution), np.array(option(step, "w")), []
    for _ in range(100):
        lengths.append(np.hypot(*bowl.gradient(v)))
        v = v - 0.04 * bowl.gradient(v)
    assert np.all(np.diff(lengths) < 0) and lengths[-1] < 1e-6
    assert v == approx(place_of(step.analysis.solution))


def test_gamma_is_in_one_entry_of_the_normal_equations_and_shrinks_w():
    document = at(1, "The gradient is 0").document
    (x, y), gamma = document.points.values.T, document.model.strength
    shown, raised = (normal_equations(fit(document, strength=g)) for g in (gamma, gamma + 3))
    matrix = np.array([[x @ x + gamma, x.sum()], [x.sum(), len(x)]])
    assert shown.matrix == approx(matrix)
    assert matrix @ shown.unknowns == approx([x @ y, y.sum()])
    assert raised.matrix - matrix == approx(np.diag([3, 0]))
    assert 0 < raised.unknowns[0] < shown.unknowns[0]


def test_a_point_that_crosses_the_boundary_costs_1():
    step = at(2, "The sign classifier")
    before = step.analysis.solution
    index = margins(before).argmax()
    after = dragged(step, index, before.X[before.y != before.y[index]].mean(axis=0))
    costs = [loss_curve(each, "zero-one").at_points[index] for each in (step.analysis, after)]
    assert costs == [0, 1]


def test_the_count_of_errors_is_flat_and_rises_above_its_chord():
    step = at(2, "The 0-1 loss is not convex")
    solution, w = step.analysis.solution, np.array(option(step, "w"))
    _, counts, chord = slice_of(solution, "zero-one").between(solution.w, w)
    assert (counts - chord).max() >= 2
    assert np.mean(np.diff(counts) == 0) > 0.9


@pytest.mark.parametrize("title", ["A convex loss above it", "The hinge loss"])
def test_the_loss_that_is_minimised_lies_above_the_0_1_loss(title):
    step = at(2, title)
    shown, steps = (loss_curve(step.analysis, each) for each in (option(step, "loss"), "zero-one"))
    assert shown.minimised
    assert np.all(shown.path[:, 1] >= steps.path[:, 1])


def test_fishers_ratio_peaks_at_ridge_on_the_labels():
    step = at(2, "Fisher is ridge on ±1")
    X, y = step.document.points.problem("classify")
    X = X - X.mean(axis=0)
    w = np.linalg.solve(X.T @ X + step.document.model.strength * np.eye(2), X.T @ y)
    assert step.analysis.solution.w == approx(w)
    peak = projection(step.analysis).fisher.peak
    assert peak == approx(degrees(step.analysis.solution), abs=0.01)


def test_an_outlier_on_its_own_side_swings_fisher():
    before, step = at(2, "Fisher is ridge on ±1").analysis.solution, at(2, "An outlier")
    assert before.decision(step.document.points.values[-1:])[0] > 3
    assert degrees(step.analysis.solution) > degrees(before) + 15
    assert degrees(dragged(step, -1, [0.4, 0.5]).solution) == approx(degrees(before), abs=2)


def test_the_outlier_has_the_largest_square_until_w_turns_upwards():
    step = at(2, "Why it swings")
    sample, old = projection(step.analysis).sample, option(step, "angle")
    assert old == approx(degrees(at(2, "Fisher is ridge on ±1").analysis.solution), abs=1)
    before, after = ((sample.y - sample.least_squares(each)) ** 2 for each in (old, old + 20))
    assert before[-1] == before.max() > 3 * after[-1]
    assert after.sum() < before.sum()


def test_the_hinge_ignores_the_outlier():
    step = at(2, "The hinge loss")
    before, after = step.analysis, dragged(step, -1, [1, 1])
    assert place_of(after.solution) == approx(place_of(before.solution))
    assert abs(degrees(after.pinned) - degrees(before.pinned)) > 15


def test_the_hinge_stays_under_every_chord():
    step = at(2, "The hinge is convex")
    hinge = slice_of(step.analysis.solution, "hinge", penalty=False)
    for w in [option(step, "w"), *np.random.default_rng(0).normal(0, 3, (20, 2))]:
        _, values, chord = hinge.between(step.analysis.solution.w, np.array(w))
        assert np.all(values <= chord + 1e-9)


def test_no_line_placed_by_hand_beats_the_svm():
    analysis = at(3, "Hinge loss, ridge penalty").analysis
    for handles in np.random.default_rng(0).uniform(-1, 1, (10, 2, 2)):
        found = score_line(analysis, handles)
        assert found.yours.objective > found.best.objective
    (w1, w2), b = analysis.solution.w, analysis.solution.b
    tie = score_line(analysis, np.array([(x, -(b + w1 * x) / w2) for x in (-1, 1)]))
    assert tie.yours.objective == approx(tie.best.objective, rel=1e-4)


def test_slack_starts_at_the_band_and_passes_1_at_the_boundary():
    step = at(3, "Slack")
    index = margins(step.analysis.solution).argmax()
    start = step.document.points.values[index]
    path = [dragged(step, index, share * start).solution for share in np.linspace(1, -0.5, 12)]
    slack, margin = np.transpose([(each.losses[index], margins(each)[index]) for each in path])
    assert slack == approx(np.maximum(0, 1 - margin))
    assert slack[0] == 0 and np.any((slack > 0) & (slack < 1)) and slack[-1] > 1


def test_a_point_on_the_edge_moves_the_fit_and_one_beyond_it_does_not():
    step = at(3, "Support vectors")
    before = step.analysis.solution
    edge, beyond = np.isclose(margins(before), 1), margins(before) > 1 + 1e-6
    assert edge.any() and list(before.support) == list(np.flatnonzero(~beyond))
    for index in np.flatnonzero(edge | beyond):
        after = dragged(step, index, before.X[index] + 0.01 * before.y[index] * before.w).solution
        assert np.allclose(place_of(after), place_of(before)) == beyond[index]


def test_a_larger_gamma_buys_a_wider_band_with_slack():
    document = at(3, "The width of the band").document
    narrow, wide = fit(document), fit(document, strength=0.1)
    across = 2 * narrow.margin * narrow.w / narrow.norm_w
    assert np.diff(narrow.decision(np.array([(0, 0), across]))) == approx([2])
    assert wide.margin > 1.5 * narrow.margin
    assert wide.losses.sum() > narrow.losses.sum()
    assert len(wide.support) > len(narrow.support)


def test_a_wider_band_errs_less_until_one_class_takes_everything():
    narrow, wide = at(3, "A narrow band"), at(3, "Margin and test error")
    assert len(narrow.analysis.solution.support) == 3 < len(wide.analysis.solution.support)
    assert wide.analysis.solution.margin > 1.5 * narrow.analysis.solution.margin
    train, true = errors(narrow.document)
    assert train == 0 and errors(wide.document)[1] < true - 0.05
    assert len(np.unique(np.sign(fit(wide.document, strength=1).grid(AXIS, AXIS)))) == 1


def test_the_arrows_end_at_w_wherever_a_point_is_dragged():
    step = at(4, "w is a sum of the points")
    for analysis in (step.analysis, dragged(step, 0, [0.9, -0.9])):
        assert partial_sum(analysis, None, LATTICE).chain[-1] == approx(analysis.solution.w)


def test_a_point_is_in_one_row_and_column_of_the_system():
    step = at(4, "Solve for α instead")
    (X, y), system = step.document.points.problem("classify"), dual(step.analysis).system
    ones, ridged = np.ones((8, 1)), X @ X.T + step.document.model.strength * np.eye(8)
    matrix = np.block([[ridged, ones], [ones.T, np.zeros((1, 1))]])
    assert system.matrix == approx(matrix)
    assert matrix @ system.unknowns == approx([*y, 0])
    moved = dual(dragged(step, 0, [0.9, -0.9])).system.matrix
    assert only_first_row_and_column(matrix[:8, :8], moved[:8, :8])


def test_the_bumps_add_up_to_f():
    step = at(4, "f is a sum of bumps")
    solution, sigma = step.analysis.solution, step.document.model.params["sigma"]
    bumps = np.exp(-((AXIS[:, None] - solution.X[:, 0]) ** 2) / (2 * sigma**2))
    assert bumps @ solution.coefficients + solution.b == approx(solution.decision(AXIS[:, None]))
    first = partial_sum(step.analysis, None, LATTICE).order[: option(step, "terms")]
    so_far = sum_of(solution, first, 0.0).decision(AXIS[:, None])
    assert so_far == approx(bumps[:, first] @ solution.coefficients[first])


@pytest.mark.parametrize(("lesson", "title"), [(4, "Kernel Fisher"), (5, "Any kernel will do")])
def test_a_kernel_separates_what_no_line_can(lesson, title):
    document = at(lesson, title).document
    assert margins(fit(document)).min() > 0 > margins(fit(document, kernel="linear")).min()
    assert fit(document, kernel="linear", method="hard-svm").status == "not-separable"


@pytest.mark.parametrize("line", range(6))
def test_each_line_of_kernelising_holds_on_its_points(line):
    step = at(5, line + 1)
    equation = kernelising(step.analysis).lines[option(step, "line")]
    assert option(step, "line") == line
    assert equation.left == approx(equation.right)


def test_the_gram_matrix_has_rank_2_and_a_row_for_each_point():
    step = at(5, "Write K for XX′")
    before, after = (kernelising(each) for each in (step.analysis, dragged(step, 0, [0.9, -0.9])))
    assert np.linalg.matrix_rank(before.gram) == len(before.scatter) == 2
    assert only_first_row_and_column(before.gram, after.gram)
    assert before.alpha.sum() == approx(0)


def test_a_mistake_costs_the_primal_at_least_1_over_n():
    solution = at(6, "The primal").analysis.solution
    (mistake,) = np.flatnonzero(margins(solution) <= 0)
    assert solution.losses[mistake] >= 1


@pytest.mark.parametrize("title", ["The Lagrangian", "Min-max to max-min"])
def test_the_primal_and_the_dual_never_cross(title):
    step, random = at(6, title), np.random.default_rng(0)
    shares, y = np.array(option(step, "alpha")), step.analysis.solution.y
    for index in range(len(y)):
        found = played(step, shares)
        assert found.balanced and found.dual < found.optimum < found.primal
        shares[index] = random.uniform()
        shares = rebalanced(shares, y, index)


def test_one_handle_levels_the_beam_and_the_optimum_meets_all_three_conditions():
    step = at(6, "The gradient of L is 0")
    shares = option(step, "alpha")
    assert not played(step, shares).balanced
    assert played(step, [*shares[:-1], 1]).balanced
    solution, gamma = step.analysis.solution, step.document.model.strength
    alpha = 2 * gamma * solution.multipliers
    assert 2 * gamma * solution.w == approx((alpha * solution.y) @ solution.X)
    assert (alpha.max(), alpha @ solution.y) == approx((1 / len(alpha), 0))


def test_the_dual_as_written_rises_to_the_primal_as_written():
    step = at(6, "The dual")
    solution, gamma = step.analysis.solution, step.document.model.strength
    X, y, start = solution.X, solution.y, played(step, option(step, "alpha"))

    def value(alpha):
        return alpha.sum() - alpha @ (X @ X.T * np.outer(y, y)) @ alpha / (4 * gamma)

    primal = solution.losses.mean() + gamma * solution.norm_w**2
    assert value(2 * gamma * start.a) < value(2 * gamma * start.best) == approx(primal)


def test_at_the_optimum_every_point_is_on_the_staircase():
    found = played(at(6, "The two values meet"), None)
    assert found.primal == approx(found.dual)
    assert found.idle_outside.all() and found.full_inside.all()
    assert np.any(found.a == 0) and found.a.max() == approx(found.limit)


def test_the_kernel_svm_is_a_sum_over_its_few_support_vectors():
    step = at(6, "The kernel SVM")
    before, gamma = step.analysis.solution, step.document.model.strength
    alpha = 2 * gamma * before.multipliers
    f = before.space.gram(before.X) @ (alpha * before.y) / (2 * gamma) + before.b
    assert f == approx(before.values)
    assert len(before.support) < len(alpha) / 4
    index = margins(before).argmax()
    after = dragged(step, index, before.X[index] + 0.02).solution
    assert after.grid(AXIS, AXIS) == approx(before.grid(AXIS, AXIS), abs=1e-6)
