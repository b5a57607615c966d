"""Course A from the largest gap to the ridge bound: each step does what its text says."""

from dataclasses import replace
from functools import cache
from itertools import pairwise, product

import numpy as np
import pytest

from marginlab import populations, sliders
from marginlab.analysis import analyse, fitted
from marginlab.extras import extras
from marginlab.guarantee import resample
from marginlab.lessons.stepping import following
from marginlab.studies import sweep
from marginlab.studies.proofs import ghost
from marginlab.studies.proofs.cross_terms import FLIPS, SQUARED_TERMS, cross_terms
from marginlab.studies.proofs.estimates import Estimate
from marginlab.studies.proofs.largest_gap import largest_gap
from marginlab.studies.rademacher import flips
from marginlab.studies.repeat import repeat, samples
from marginlab.studies.squares import largest_loss
from marginlab.studies.weight_space import landscape
from support.lessons import at_step, entry
from support.scenes import changed

GAP, GHOST, COINS, SQUARED, RIDGE = (
    "largest-gap",
    "ghost-sample",
    "rademacher",
    "squared-loss",
    "ridge-bound",
)
BOUND = "ridge-textbook"
CORNERS = list(product((-1.0, 1.0), repeat=2))


@cache
def at(lesson, step):
    return at_step("course-a", lesson, step)


def options(shown):
    (view,) = shown.scene.layout.views
    return view.options


def dragged(document, index, to):
    return replace(document, points=document.points.moved(np.array([index]), to))


def dev(n):
    return np.sqrt(np.log(2 / 0.05) / (2 * n))


def fresh(shown, n=None, with_complexity=True):
    n = n or options(shown).get("n", len(shown.document.points))
    return largest_gap(shown.analysis, "", None, n, with_complexity).resampled


def is_above(larger, smaller):
    """On average, and by more than the error bar."""
    difference = Estimate.of(larger - smaller)
    return difference.mean > difference.error


@pytest.mark.parametrize("lesson", [GAP, GHOST, COINS, SQUARED, RIDGE])
def test_only_the_last_lesson_shows_a_bound(lesson):
    document = entry("course-a", lesson).scene().document
    taught = {tuple(document.lesson.bounds_at(k)) for k in range(len(document.lesson.steps))}
    assert taught == {(BOUND,) if lesson == RIDGE else ()}


def test_the_sample_flatters_the_fit_and_not_a_fixed_w():
    document = at(GAP, "What we want, and what we see").document
    X, y = populations.fresh(document.provenance.spec, 50_000, "truth").problem("classify")

    def gap(w, sample):
        points, labels = sample.points.problem("classify")
        return np.mean(y * (X @ w) <= 0) - np.mean(labels * (points @ w) <= 0)

    drawn = list(samples(document, 200))
    of_fit = np.array([gap(fitted(each, each.model, None).w, each) for each in drawn])
    of_fixed = np.array([gap(np.array([0.45, 0.35]), each) for each in drawn])
    assert abs(of_fixed.mean()) < Estimate.of(of_fixed).error
    assert is_above(of_fit, of_fixed)


def test_the_gap_of_the_fit_is_never_above_the_largest():
    shown = at(GAP, "Cover every w at once")
    assert largest_gap(shown.analysis).fit.size > 0.03
    document = shown.document
    for _ in range(10):
        found = largest_gap(analyse(document := resample(document)))
        assert found.is_own_fit
        assert found.fit.size <= found.value


def test_a_far_point_moves_every_sample_mean_by_at_most_one_nth():
    shown = at(GAP, "One point has little say")
    before = largest_gap(shown.analysis)
    for index, corner in enumerate(CORNERS):
        after = largest_gap(analyse(dragged(shown.document, index, 9 * np.array(corner))))
        assert np.abs(after.sample - before.sample).max() == pytest.approx(1 / 30)
        assert abs(after.value - before.value) <= 1 / 30 + 1e-9


def test_the_point_that_jumps_takes_the_gap_to_the_edge_and_no_further():
    before, shown = at(GAP, "One point has little say"), at(GAP, "Try to break out")
    found = largest_gap(shown.analysis, "", before.document.points)
    corridor = found.corridor
    assert found.value == pytest.approx(corridor.centre + 1 / 30)
    for corner in CORNERS:
        after = largest_gap(analyse(dragged(shown.document, corridor.moved, corner)))
        assert abs(after.value - corridor.centre) <= 1 / 30 + 1e-9


def test_the_jump_is_the_same_after_a_resample():
    scene = at(GAP, "One point has little say").scene
    live = replace(scene, document=resample(scene.document))
    assert following(live).document.points == at(GAP, "Try to break out").document.points


def test_gaps_far_from_the_mean_are_rare():
    gaps = fresh(at(GAP, "The gap is random"), with_complexity=False).gaps
    assert gaps.std() > 0.03
    assert np.mean(np.abs(gaps - gaps.mean()) > 0.12) < 0.05


def test_the_share_beyond_each_value_is_under_mcdiarmids_curve():
    gaps = fresh(at(GAP, "McDiarmid's inequality"), with_complexity=False).gaps
    excess = np.linspace(0, 0.3, 31)
    shares = np.mean(gaps[:, None] >= gaps.mean() + excess, axis=0)
    assert shares[5] > 0.05
    assert np.all(shares <= np.exp(-2 * 30 * excess**2))


def test_the_tail_narrows_with_the_root_of_n():
    shown = at(GAP, "Solve for ε")
    few, many = fresh(shown, 50, False), fresh(shown, None, False)
    assert many.gaps.std() / few.gaps.std() == pytest.approx(0.5, abs=0.06)
    assert np.mean(many.gaps > many.gaps.mean() + dev(many.n)) <= 0.025


def test_the_ghosts_curve_scatters_around_the_true_one():
    document, errors = at(GHOST, "A twin for the sample").document, []
    for _ in range(100):
        found = ghost.twins(document := resample(document))
        errors.append(found.ghost - found.true)
    assert np.std(errors) > 0.08
    assert np.abs(np.mean(errors, axis=0)).max() < 0.04


@pytest.mark.parametrize(
    ("step", "smaller", "larger"),
    [
        ("The ghost replaces the truth", ghost.GAP, ghost.GHOST),
        ("Part the twins", ghost.SWAPPED, ghost.SPLIT),
        ("The whole chain", ghost.SPLIT, ghost.ABSOLUTE),
    ],
)
def test_each_inequality_of_the_chain_adds(step, smaller, larger):
    shown = at(GHOST, step)
    links = ghost.twins(shown.document).links
    assert options(shown)["link"] == larger + 1
    assert is_above(links[larger], links[smaller])


def test_a_swap_flips_the_sign_of_its_pairs_term():
    found = ghost.twins(at(GHOST, "Coins swap the twins").document, flip=1)
    terms = found.functions.table(found.ghosts) - found.functions.table(found.points)
    assert set(found.signs) == {-1, 1}
    assert found.ghost - found.sample == pytest.approx(found.signs @ terms / 15)


@pytest.mark.parametrize("step", ["Does swapping matter?", "Symmetrisation"])
def test_swapping_changes_a_trial_and_not_the_distribution(step):
    links = ghost.twins(at(GHOST, step).document).links
    plain, swapped = links[ghost.GHOST], links[ghost.SWAPPED]
    assert np.mean(np.abs(plain - swapped) > 0.01) > 0.5
    assert abs(np.mean(plain - swapped)) < Estimate.of(plain - swapped).error
    for level in (0.1, 0.25, 0.35):
        assert np.mean(plain > level) == pytest.approx(np.mean(swapped > level), abs=0.04)


def test_no_w_in_the_ball_agrees_better_with_the_coins():
    shown = at(COINS, "How well can a class fit noise?")
    found, angles = flips(shown.analysis, options(shown)["count"]), np.linspace(0, 7, 2000)
    values = shown.document.points.values @ [np.cos(angles), np.sin(angles)]
    assert found.correlations[-1] == pytest.approx((found.signs @ values).max() / 25, rel=1e-4)


def test_the_mean_settles_ignores_the_labels_and_grows_with_a_far_point():
    shown = at(COINS, "Flip many times")
    document, means = shown.document, flips(shown.analysis, 500).running_mean
    relabelled = replace(document.points, labels=np.roll(document.points.labels, 1))
    far = dragged(document, 0, document.points.values[0] / np.hypot(*document.points.values[0]) * 2)
    assert np.ptp(means[250:]) < 0.1 * means[-1]
    assert flips(analyse(replace(document, points=relabelled)), 500).running_mean == pytest.approx(
        means
    )
    assert flips(analyse(far), 500).running_mean[-1] > 1.1 * means[-1]


def test_four_times_the_points_halve_the_complexity():
    few, many = (
        2 * flips(at(COINS, step).analysis, 500).running_mean[-1]
        for step in ("Flip many times", "Four times the points")
    )
    assert few == pytest.approx(0.16, abs=0.005)
    assert many / few == pytest.approx(0.5, abs=0.07)


def test_each_sample_has_its_own_complexity_and_their_mean_is_above_the_gaps():
    found = fresh(at(COINS, "From one sample to all"))
    assert found.r_hat.std() > 0.005
    assert found.gaps.mean() < found.r_hat.mean()


def test_no_samples_complexity_is_far_below_the_mean():
    found = fresh(at(COINS, "McDiarmid again"))
    assert np.mean(found.r_hat.mean() > found.r_hat + 2 * dev(found.n)) <= 0.025


def test_the_three_steps_hold_on_the_sample_on_show():
    shown = at(COINS, "Three steps make the bound")
    found = largest_gap(shown.analysis, "", None, 100, True)
    others, slack = found.resampled, dev(100)
    chain = (
        found.fit.size,
        found.value,
        others.gaps.mean() + slack,
        others.r_hat.mean() + slack,
        found.complexity[1] + 3 * slack,
    )
    assert all(smaller <= larger for smaller, larger in pairwise(chain))


def test_the_bound_is_never_broken_and_all_three_shrink_with_n():
    shown = at(COINS, "Does it hold?")
    few, many = fresh(shown, 30), fresh(shown)
    for found in (few, many):
        bounds = found.bounds(True, shown.document.bounds.delta)
        assert bounds == pytest.approx(found.r_hat + 3 * dev(found.n))
        assert found.gaps.max() < bounds.min()
    assert many.gaps.mean() < few.gaps.mean()
    assert many.r_hat.mean() < few.r_hat.mean()


@pytest.mark.parametrize("c", [0.05, 0.2, 0.3])
def test_the_fit_is_the_best_point_of_the_disc_and_is_ridge(c):
    document = changed(at(SQUARED, "Ridge stays in a disc").document, strength=c)
    analysis, angles = analyse(document), np.linspace(0, 7, 2000)
    found, rim = landscape(analysis, "own", False, False), np.c_[np.cos(angles), np.sin(angles)]
    losses = found.objective.at(np.sqrt(c) * rim)
    assert found.fit == pytest.approx(np.sqrt(c) * rim[losses.argmin()], abs=0.005)
    ridge = changed(document, parametrisation="reg_lambda", strength=analysis.solution.reg_lambda)
    assert analyse(ridge).solution.w == pytest.approx(found.fit)


@pytest.mark.parametrize("B", [0.6, 0.8, 1.0])
def test_the_largest_square_is_the_steepest_line_against_the_farthest_corner(B):
    shown = at(SQUARED, "The largest loss")
    found = largest_loss(analyse(changed(shown.document, norm_bound=B)))
    worst = max((y - w * x) ** 2 for x, y in CORNERS for w in np.linspace(-B, B, 9))
    assert worst == pytest.approx(found.M)
    assert found.x + np.sqrt(found.M) < shown.scene.layout.box.right


def test_splitting_the_square_can_only_add():
    found = cross_terms(at(SQUARED, "Split the square").analysis, True, True)
    parts = sum(2 * found.terms[name].lengths.mean() for name in SQUARED_TERMS)
    closed = sum(2 * found.terms[name].trace for name in SQUARED_TERMS)
    assert found.whole[1].empirical < parts < closed


def test_the_cells_of_one_flip_add_up_to_the_squared_length():
    shown = at(SQUARED, "The term 2yf: Cauchy–Schwarz")
    found, (x, y) = cross_terms(shown.analysis, True), shown.document.points.values.T
    length = np.linalg.norm((found.signs[0] * y) @ np.c_[x, x**2])
    assert found.averaged("cross", 1).sum() == pytest.approx(length**2)


@pytest.mark.parametrize(
    ("step", "diagonal", "factor"),
    [
        ("The cross terms fade", lambda x, y: y**2 * (x**2 + x**4), 4),
        ("The term f²", lambda x, y: (x**2 + x**4) ** 2, 2),
        ("The term y²", lambda x, y: y**4, 2),
    ],
)
def test_all_but_the_diagonal_fades_and_leaves_the_closed_form(step, diagonal, factor):
    shown = at(SQUARED, step)
    name, found = options(shown)["term"], cross_terms(shown.analysis, True)
    kept = diagonal(*shown.document.points.values.T)
    one, many = (np.abs(found.averaged(name, k) - np.diag(kept)).max() for k in (1, FLIPS))
    assert many < one / 10
    assert found.limit == 1
    assert 2 * found.terms[name].trace == pytest.approx(factor / 12 * np.sqrt(kept.sum()))


def test_the_mean_of_the_roots_is_below_the_root_of_the_mean():
    term = cross_terms(at(SQUARED, "Jensen takes the root").analysis, True).terms["cross"]
    root = np.sqrt(np.mean(term.lengths**2))
    assert term.lengths.mean() < 0.9 * root
    assert root == pytest.approx(term.trace, rel=0.05)


def test_the_closed_forms_fall_with_the_root_of_n():
    document = at(SQUARED, "Add them up").document
    few, many = (
        analyse(sweep.adopt(document, populations.SIZE, n)).bounds[BOUND].terms["complexity"]
        for n in (100, 10_000)
    )
    assert many / few == pytest.approx(0.1, rel=0.15)


def test_the_ridge_bound_is_its_formula_and_says_nothing_at_fifty_points():
    shown = at(RIDGE, "The ridge bound")
    bound, (x, y) = shown.analysis.bounds[BOUND], shown.document.points.values.T
    complexity = (
        2 * np.linalg.norm(x**2) + 4 * np.linalg.norm(x * y) + 2 * np.linalg.norm(y**2)
    ) / 50
    confidence = 3 * 4 * np.sqrt(np.log(2 / bound.inputs["δ"]) / 100)
    assert [bound.inputs[name] for name in ("c", "R", "R_y")] == [1, 1, 1]
    assert bound.value == pytest.approx(shown.analysis.scores.train + complexity + confidence)
    assert bound.value > 10 * np.mean(y**2)
    assert shown.analysis.guarantee_status.guarantee


def test_the_ridge_bound_needs_more_than_ten_thousand_points():
    found = sweep.sweep(at(RIDGE, "The bound against n").document, populations.SIZE)
    bounds = dict(zip(found.values, found.curve(BOUND).values, strict=True))
    assert found.curve("witness").empty  # it is slow, and has not been taught
    assert bounds[10_000] > found.line > bounds[30_000]
    assert bounds[5000] / bounds[50] == pytest.approx(0.1, abs=0.01)


def test_thirty_thousand_points_change_the_bound_and_hardly_the_true_error():
    few, many = at(RIDGE, "The ridge bound"), at(RIDGE, "Enough points")
    bound = many.analysis.bounds[BOUND]
    assert len(many.document.points) in sliders.positions(populations.SIZE, many.document)
    assert not bound.vacuous
    assert bound.terms["confidence"] > 0.7 * bound.value
    errors = [extras(each.analysis).true_error.value for each in (few, many)]
    assert errors[0] == pytest.approx(errors[1], rel=0.15)


def test_the_bound_holds_on_every_sample_and_the_training_error_does_not():
    found = repeat(at(RIDGE, "A promise about samples").document)
    assert "witness" not in [each.name for each in found.tallies]
    (tally,) = (each for each in found.tallies if each.name == BOUND)
    assert (tally.applied, tally.broken, tally.too_close) == (200, 0, 0)
    assert 80 < found.training.broken < 130
