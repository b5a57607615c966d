"""A fit's numbers, with their names and what they mean."""

from collections.abc import Iterator

from marginlab.analysis import Analysis, Scores
from marginlab.document import Document
from marginlab.evaluation import part_name, r_squared
from marginlab.extras import Extras
from marginlab.frames import part_in
from marginlab.gui.formats import MISSING, number, one_line, percent
from marginlab.gui.panels import class_readings
from marginlab.gui.widgets.readout import Reading
from marginlab.notation import STANDARD, Notation, objective_form
from marginlab.solvers import monomials
from marginlab.solvers.arrays import Floats
from marginlab.solvers.bounds import BoundValue, rounded_up
from marginlab.solvers.bounds.margin import MARGIN_L2
from marginlab.solvers.bounds.ridge import RIDGE
from marginlab.solvers.fit import uses_labels
from marginlab.solvers.kernels import FEATURES
from marginlab.solvers.messages import why_w_is_zero
from marginlab.solvers.multiclass import SOFTMAX, Multiclass
from marginlab.solvers.solution import BOUNDED, FREE, Solution
from marginlab.wording import counted

PENDING = "…"
MARGIN = "Margin 1/‖w‖"
_MOST_WEIGHTS = 10
_OUTLIERS = "outliers", "Points outside the boundary"
Row = list[Reading]


def completed(analysis: Analysis, extras: Extras | None) -> Analysis:
    """With the bound that follows the fit, once it has come."""
    return analysis.with_witness(extras.witness if extras else None)


def flatness(analysis: Analysis) -> str:
    """Why w = 0, if it is: of several fits, in the first that has it."""
    if not isinstance(fit := analysis.fit, Multiclass):
        return why_w_is_zero(fit)
    for part in fit.parts if fit.strategy != SOFTMAX else ():
        if why := why_w_is_zero(part.solution):
            return f"{part_name(analysis.document.points, part.positive, part.negative)}: {why}"
    return ""


def idle_weights(analysis: Analysis) -> str:
    """Class weights scale an SVM's limits on its multipliers, which may never be reached."""
    fit = analysis.solution
    is_weighed = bool(fit.model.class_weights) and uses_labels(fit.model) and not fit.method.hard
    if not is_weighed or fit.kinds is None or BOUNDED in fit.kinds:
        return ""
    cure = "a larger ν" if fit.method.fits_margin else "a smaller C"
    return f"No point is inside the margin, so the weights have no loss to act on. Try {cure}."


def fit_rows(analysis: Analysis, notation: Notation, focus: tuple[int, ...] = ()) -> list[Row]:
    """The lines of Results under Fit."""
    solution, document = analysis.solution, analysis.document
    rows = [[Reading(f"Points, {notation.count}", _point_counts(analysis))]]
    if document.skipped_rows:
        help = "Rows of the file that lack a value in one of the columns used"
        rows.append([Reading("Rows skipped", f"{document.skipped_rows:,}, incomplete", help)])
    if isinstance(fit := analysis.fit, Multiclass) and fit.parts:
        rows += [[reading] for reading in class_readings.summary(fit)]
        if (part := part_in(fit, focus)) and fit.strategy != SOFTMAX:
            name = one_line(part_name(document.points, part.positive, part.negative))
            rows.append([Reading("On show", name, "The next lines are about this fit alone")])
            solution = part.solution
    if solution.has_fit:
        rows += [[reading] for reading in support(solution, notation)]
        norm = Reading("‖w‖", number(solution.norm_w), f"The length of w in {_space(solution)}")
        rows.append([norm, Reading("b", number(solution.b, 5), "The offset")])
    return rows


def detail_rows(analysis: Analysis, notation: Notation) -> list[Row]:
    """The lines of Results under the bounds."""
    solution, document = analysis.solution, analysis.document
    if not analysis.fit.has_fit:
        return []
    sizes, labelled = (len(document.points), len(document.test)), analysis.fit.method.labelled
    rows = [[each] for each in scores(analysis.scores, *sizes, labelled=labelled)]
    rows += [[each] for each in class_readings.errors_by_class(analysis)]
    if isinstance(analysis.fit, Multiclass):
        return rows + [[each] for each in class_readings.details(analysis, analysis.fit)]
    weights = () if solution.w is None else _weights(solution, solution.w, document)
    return [
        *rows,
        *_explained(analysis),
        *_margins(solution),
        *weights,
        *_optimum(solution, notation),
    ]


def _explained(analysis: Analysis) -> Iterator[Row]:
    """R², for a regression."""
    document, help = (
        analysis.document,
        "1 − Σ(y − f)²/Σ(y − ȳ)²: 1 is perfect, and the mean of y has 0",
    )
    for name, points, values in (
        ("Training", document.points, analysis.fit.values),
        ("Test", document.test, analysis.scores.test_values),
    ):
        if document.model.task == "regress" and len(points):
            yield [
                Reading(f"{name} R²", number(r_squared(points.problem("regress")[1], values)), help)
            ]


def scores(found: Scores, size: int, test_size: int, *, labelled: bool = True) -> Iterator[Reading]:
    noun, help = ("errors", "Points that the fit gets wrong") if labelled else _OUTLIERS
    for name, count, mse, total in (
        ("Training", found.train_errors, found.train_mse, size),
        ("Test", found.test_errors, found.test_mse, test_size),
    ):
        if count is not None:
            value = f"{count:,} of {total:,} ({percent(count / total)})"
            yield Reading(f"{name} {noun}", value, help)
        elif mse is not None:
            yield Reading(f"{name} MSE", number(mse), "The mean of (y − f)²")


def support(solution: Solution, notation: Notation = STANDARD) -> Iterator[Reading]:
    if (kinds := solution.kinds) is not None:
        free, bounded = int((kinds == FREE).sum()), int((kinds == BOUNDED).sum())
        split = "" if solution.method.hard else f" ({free:,} free, {bounded:,} bounded)"
        limit = notation.multiplier_limit(solution)
        help = f"Points with α ≠ 0. Free ones lie on a margin, and bounded ones have |α| = {limit}"
        yield Reading("Support vectors", f"{free + bounded:,}{split}", help)


def margin_bound(analysis: Analysis) -> str:
    """The id of the bound that rests on the Rademacher complexity."""
    return (MARGIN_L2 if analysis.document.model.task == "classify" else RIDGE).name


def bound_value(bound: BoundValue) -> str:
    if bound.value is None:
        return PENDING if bound.pending else MISSING
    return rounded_up(bound.value)


def _point_counts(analysis: Analysis) -> str:
    points, test = analysis.document.points, len(analysis.document.test)
    text, positives = f"{len(points):,}", int((points.labels > 0).sum())
    if isinstance(analysis.fit, Multiclass):
        text += f" in {counted(len(analysis.fit.classes), 'class', 'classes')}"
    elif uses_labels(analysis.document.model):
        text += f" ({positives:,} ●, {len(points) - positives:,} ■)"
    return text + (f", {counted(test, 'test point')}" if test else "")


def _space(solution: Solution) -> str:
    return "the standardised features" if solution.model.standardize else "feature space"


def _margins(solution: Solution) -> Iterator[Row]:
    if solution.rho is not None:
        yield [Reading("ρ", number(solution.rho), "The margin that the method has fitted")]
    if uses_labels(solution.model):
        margin, least = solution.margin, float((solution.y * solution.values).min())
        help = f"From f = 0 to f = ±1, in {_space(solution)}. The band is twice as wide"
        yield [Reading(MARGIN, number(margin), help)]
        yield [Reading("Band width 2/‖w‖", number(margin and 2 * margin), "From f = −1 to f = +1")]
        help = "That of the worst point. It is below 0 if a point is misclassified"
        yield [Reading("Smallest margin, min y·f/‖w‖", number(margin and least * margin), help)]


def _weights(solution: Solution, w: Floats, document: Document) -> Iterator[Row]:
    help = "In the units of the points"
    roles, task, degree = document.points.roles, solution.model.task, solution.model.value(FEATURES)
    inputs = [one_line(document.column_titles[k]) for k in roles.inputs_for(task)]
    if degree == 1 and roles.is_slice(task):
        yield from (
            [Reading(f"w of {name[:24]}", number(weight), help)]
            for name, weight in zip(inputs[:_MOST_WEIGHTS], w, strict=False)
        )
        if len(w) > _MOST_WEIGHTS:
            yield [Reading("", f"and {len(w) - _MOST_WEIGHTS} more", "Copy Results has all")]
    elif degree == 1:
        yield [Reading("w", ",  ".join(number(each) for each in w), help)]
    else:
        names = monomials.names(len(inputs), degree)
        if roles.is_slice(task):
            help += f". x₁, x₂, … are the inputs in turn: {', '.join(inputs[:_MOST_WEIGHTS])}"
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


def _optimum(solution: Solution, notation: Notation) -> Iterator[Row]:
    method = solution.method
    form = objective_form(solution, notation.parametrisation(method, solution.model))
    help = "A part of the objective, as it is typeset on the left"
    yield [
        Reading(form.penalty_name or "Penalty", number(form.penalty), help),
        Reading(form.loss_name, number(form.loss), help),
    ]
    forms = (objective_form(solution, each.name) for each in method.parametrisations)
    help = "\n".join(f"In the {each.name} it is {number(each.value)}" for each in forms)
    yield [
        Reading(f"Objective, {form.name}" if form.name else "Objective", number(form.value), help)
    ]
    help = "How far the objective can be above its minimum, as a share of it. None at λ = 0"
    yield [Reading("Duality gap", number(solution.gap, 2), help)]
