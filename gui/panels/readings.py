"""A fit's numbers, with their names and what they mean."""

from collections.abc import Iterator

from marginlab.analysis import Analysis, Scores
from marginlab.extras import Extras
from marginlab.files.errors import counted
from marginlab.gui.formats import MISSING, number, percent
from marginlab.gui.widgets.readout import Reading
from marginlab.solvers import monomials
from marginlab.solvers.arrays import Floats
from marginlab.solvers.bounds import BOUNDS, BoundValue, rounded_up
from marginlab.solvers.bounds.margin import MARGIN_L2
from marginlab.solvers.bounds.rademacher import Chain
from marginlab.solvers.bounds.ridge import RIDGE
from marginlab.solvers.kernels import FEATURES
from marginlab.solvers.parameters import CONSTRAINT, REG_C, REG_GAMMA
from marginlab.solvers.solution import BOUNDED, FREE, Solution

PENDING = "…"
_MOST_WEIGHTS = 10
Row = list[Reading]


def fit_rows(analysis: Analysis, extras: Extras | None) -> list[Row]:
    """The lines of Results under Fit."""
    solution, document = analysis.solution, analysis.document
    rows = [[Reading("Points", _point_counts(analysis))]]
    if document.skipped_rows:
        help = "Rows of the file that lack a value in one of the columns used"
        rows.append([Reading("Rows skipped", f"{document.skipped_rows:,}, incomplete", help)])
    if solution.has_fit:
        rows += [[reading] for reading in errors(analysis, extras)]
        rows += [[reading] for reading in support(solution)]
        rows += [*_geometry(solution), *_optimum(solution)]
    return rows


def errors(analysis: Analysis, extras: Extras | None) -> Iterator[Reading]:
    document = analysis.document
    yield from scores(analysis.scores, len(document.points), len(document.test))
    if document.provenance:
        name = "True error" if document.model.task == "classify" else "True MSE"
        if extras and (true := extras.true_error):
            help = f"On {true.size:,} fresh points from the population, with a 95% interval"
            yield Reading(name, true.text, help)
        else:
            yield Reading(name, PENDING)


def scores(found: Scores, size: int, test_size: int) -> Iterator[Reading]:
    for name, count, mse, total in (
        ("Training", found.train_errors, found.train_mse, size),
        ("Test", found.test_errors, found.test_mse, test_size),
    ):
        if count is not None:
            value = f"{count:,} of {total:,} ({percent(count / total)})"
            yield Reading(f"{name} errors", value, "Points with y·f ≤ 0")
        elif mse is not None:
            yield Reading(f"{name} MSE", number(mse), "The mean of (y − f)²")


def support(solution: Solution) -> Iterator[Reading]:
    if (kinds := solution.kinds) is not None:
        free, bounded = int((kinds == FREE).sum()), int((kinds == BOUNDED).sum())
        split = "" if solution.method.hard else f" ({free:,} free, {bounded:,} bounded)"
        help = "Points with α ≠ 0. Free ones lie on a margin, and bounded ones have |α| = C"
        yield Reading("Support vectors", f"{free + bounded:,}{split}", help)


def margin_bound(analysis: Analysis) -> str:
    """The id of the bound that rests on the Rademacher complexity."""
    return (MARGIN_L2 if analysis.document.model.task == "classify" else RIDGE).name


def bound_value(bound: BoundValue) -> str:
    return MISSING if bound.value is None else rounded_up(bound.value)


def theory_rows(analysis: Analysis, extras: Extras | None) -> list[Row]:
    """The lines of Results under the bars."""
    theorem = BOUNDS[margin_bound(analysis)]
    bound = analysis.bounds[theorem.name]
    terms = " + ".join(rounded_up(term) for term in bound.terms.values())
    total = bound_value(bound) + (" (vacuous)" if bound.vacuous else "")
    meaning = bound.reason or " + ".join(theorem.terms[name] for name in bound.terms)
    chain = extras.complexities[0].plain if extras and extras.complexities else None
    if chain is None and analysis.rademacher:
        chain = analysis.rademacher.times(analysis.document.bounds.norm_bound or 1.0)
    help = "Empirical ≤ trace ≤ worst case, for the l2 ball of radius B, or of radius 1"
    return [
        [Reading(f"{theorem.title} bound", total, "Click its bar for the formula")],
        [Reading("in its terms", terms or MISSING, meaning)],
        [Reading("Rademacher", chain_text(chain) if chain else MISSING, help)],
    ]


def chain_text(chain: Chain) -> str:
    empirical = PENDING if chain.empirical is None else number(chain.empirical, 3)
    return f"{empirical} ≤ {number(chain.trace, 3)} ≤ {number(chain.worst_case, 3)}"


def _point_counts(analysis: Analysis) -> str:
    points, test = analysis.document.points, len(analysis.document.test)
    text, positives = f"{len(points):,}", int((points.labels > 0).sum())
    if analysis.document.model.task == "classify":
        text += f" ({positives:,} ●, {len(points) - positives:,} ■)"
    return text + (f", {counted(test, 'test point')}" if test else "")


def _geometry(solution: Solution) -> Iterator[Row]:
    space = "the standardised features" if solution.model.standardize else "feature space"
    norm = Reading("‖w‖", number(solution.norm_w), f"The length of w in {space}")
    offset = Reading("b", number(solution.b, 5), "The offset")
    if solution.model.task == "classify":
        margin = solution.margin
        yield [
            Reading("Margin", number(margin), f"1/‖w‖, in {space}"),
            Reading("Band width", number(margin and 2 * margin), "2/‖w‖, from f = −1 to f = +1"),
        ]
    yield [norm, offset]
    if solution.w is not None:
        yield from _weights(solution, solution.w)


def _weights(solution: Solution, w: Floats) -> Iterator[Row]:
    help = "In the units of the points"
    if solution.model.value(FEATURES) == 1:
        yield [Reading("w", ",  ".join(number(each) for each in w), help)]
    else:
        names = monomials.names(solution.X.shape[1], solution.model.value(FEATURES))
        shown = [
            Reading(f"w of {name}", number(weight), help)
            for name, weight in zip(names[:_MOST_WEIGHTS], w, strict=False)
        ]
        if len(w) > _MOST_WEIGHTS:
            more = len(w) - _MOST_WEIGHTS + 1
            shown[-1] = Reading("", f"and {more} more", "Copy Results has all")
        shown += [Reading("", "")] * (len(shown) % 2)
        yield from (shown[first : first + 2] for first in range(0, len(shown), 2))
    if solution.method.penalty == "l1":
        yield [Reading("Weights that are exactly 0", f"{int((w == 0).sum())} of {len(w)}")]


def _optimum(solution: Solution) -> Iterator[Row]:
    penalty, loss, weight = _objective_as_typeset(solution)
    help = "A part of the objective, as it is typeset on the left"
    penalty_term = solution.penalty_term * weight if penalty else 0.0
    yield [
        Reading(penalty or "Penalty", number(penalty_term), help),
        Reading(loss, number(solution.loss_term * weight), help),
    ]
    total = penalty_term + solution.loss_term * weight
    gap = "How far the objective can be above its minimum, as a share of it. None at λ = 0"
    yield [
        Reading("Objective", number(total), f"In the λ form it is {number(solution.objective)}"),
        Reading("Gap", number(solution.gap, 2), gap),
    ]


def _objective_as_typeset(solution: Solution) -> tuple[str, str, float]:
    """The names of its two parts, and what turns the λ form into it."""
    method, parametrisation = solution.method, solution.model.parametrisation
    norm = "‖w‖₁" if method.penalty == "l1" else "½‖w‖²"
    if not method.parametrisations or parametrisation == CONSTRAINT.name:
        return norm if method.hard else "", "Σ loss", 1.0
    if parametrisation == REG_C.name:
        return norm, "C·Σ loss", solution.model.strength
    if parametrisation == REG_GAMMA.name and method.averages_loss:
        return "γ‖w‖²", "Mean loss", 1 / len(solution.y)
    return "γ‖w‖²" if parametrisation == REG_GAMMA.name else f"λ·{norm}", "Σ loss", 1.0
