"""The results for a person to read."""

import textwrap
from collections.abc import Collection, Iterator

import numpy as np

from marginlab.analysis import Analysis
from marginlab.document import Document
from marginlab.files.errors import counted, printable
from marginlab.notation import objective_form
from marginlab.report.data import class_counts, least_error, parameter_values
from marginlab.solvers.bounds import bounds_for, rounded_up
from marginlab.solvers.bounds.rademacher import Chain
from marginlab.solvers.kernels import FEATURES
from marginlab.solvers.parameters import PARAMETRISATIONS, REG_LAMBDA
from marginlab.solvers.solution import BOUNDED, FREE, Solution
from marginlab.witnessing import witnessed

WIDTH, INDENT = 96, 21

Entry = tuple[str, str]


def results_text(
    analysis: Analysis, chain: Chain | None = None, taught: Collection[str] | None = None
) -> str:
    """`chain` is the unit l2 ball's with its estimate. Without it only the closed forms appear.

    `taught` names the only bounds that may appear, as a step of a lesson does.
    """
    analysis = witnessed(analysis)
    solution = analysis.solution
    sections = [
        [
            *_data(analysis.document),
            ("Model", _model(solution)),
            ("Status", f"{solution.status}. {solution.message}"),
        ]
    ]
    if solution.has_fit:
        sections.append([*_fit(solution), *_scores(analysis), *_floor(analysis.document)])
        sections.append([*_complexity(chain or analysis.rademacher), *_bounds(analysis, taught)])
    if solution.has_fit and (taught is None or analysis.leading in taught):
        status = analysis.guarantee_status.of(analysis.leading)
        leading = analysis.named_statement(analysis.leading)
        sections.append([(status.word.capitalize(), status.reason), ("Leading bound", leading)])
    return "\n\n".join("\n".join(map(_line, section)) for section in sections if section) + "\n"


def number(value: float | None, digits: int = 6) -> str:
    return "none" if value is None else f"{value + 0.0:.{digits}g}"


def _line(entry: Entry) -> str:
    name, text = entry
    return textwrap.fill(
        text,
        WIDTH,
        initial_indent=name.ljust(INDENT - 1) + " ",
        subsequent_indent=" " * INDENT,
        break_on_hyphens=False,
    )


def _data(document: Document) -> Iterator[Entry]:
    x, y = document.points.columns
    size = f"{len(document.points):,}"
    if x and y:
        size += f", {printable(y)} against {printable(x)}"
    if document.skipped_rows:
        size += f"; {counted(document.skipped_rows, 'row')} skipped for a missing value"
    yield "Points", size
    if counts := class_counts(document):
        sides = zip(("−1", "+1"), document.points.classes, counts, strict=True)
        texts = (
            f"{count:,} of {sign}" + (f" ({printable(name)})" if name else "")
            for sign, name, count in sides
        )
        yield "Classes", ", ".join(texts)


def _model(solution: Solution) -> str:
    model, method = solution.model, solution.method
    parts = [method.title, f"{model.kernel} kernel"]
    parts += [
        f"{parameter.symbol} = {number(value)}"
        for parameter, value in parameter_values(model).items()
        if parameter.name not in PARAMETRISATIONS and (parameter, value) != (FEATURES, 1)
    ]
    parts += [
        f"{each.symbol} = {number(solution.strength_as(each.name))}"
        for each in method.parametrisations
        if solution.has_fit or each.name == model.parametrisation
    ]
    parts += ["no offset"] * (not model.offset) + ["standardised"] * model.standardize
    return ", ".join(parts)


def _fit(solution: Solution) -> Iterator[Entry]:
    if solution.w is not None:
        yield "w", ", ".join(map(number, solution.w.tolist()))
    yield "b", number(solution.b)
    space = " (on the standardised points)" if solution.model.standardize else ""
    yield "‖w‖", number(solution.norm_w) + space
    if solution.model.task == "classify" and solution.margin is not None:
        band = f"in a band {number(2 * solution.margin)} wide"
        yield "Margin 1/‖w‖", f"{number(solution.margin)}, {band}"
        least = (solution.y * solution.values).min() * solution.margin
        yield "Smallest margin", f"{number(least)}, the least y·f/‖w‖"
    yield from _objective(solution)
    if solution.gap is not None:
        yield "Duality gap", f"{number(solution.gap, 2)} (relative)"
    if solution.kinds is not None:
        free, bounded = (np.count_nonzero(solution.kinds == kind) for kind in (FREE, BOUNDED))
        yield "Support vectors", f"{free + bounded:,} ({free:,} free, {bounded:,} bounded)"


def _objective(solution: Solution) -> Iterator[Entry]:
    """In the λ form, as in the JSON, and then in the form that is held, as in the window."""
    forms = (
        objective_form(solution, each) for each in (REG_LAMBDA.name, solution.model.parametrisation)
    )
    for name, form in zip(("Objective", ""), dict.fromkeys(forms), strict=False):
        parts = f"{number(form.penalty)} penalty + {number(form.loss)} loss"
        words = " + ".join(filter(None, (form.penalty_name, form.loss_name)))
        yield (
            name,
            f"{number(form.value)} = {parts}"
            + (f", in the {form.name} {words}" if form.name else ""),
        )


def _floor(document: Document) -> Iterator[Entry]:
    if (error := least_error(document)) is not None:
        name = "Bayes error" if document.model.task == "classify" else "Noise variance"
        yield name, f"{number(error, 3)}, the best possible on this population"


def _scores(analysis: Analysis) -> Iterator[Entry]:
    scores, document = analysis.scores, analysis.document
    for name, errors, mse, size in (
        ("Training", scores.train_errors, scores.train_mse, len(document.points)),
        ("Test", scores.test_errors, scores.test_mse, len(document.test)),
    ):
        if errors is not None:
            yield f"{name} errors", f"{errors:,} of {size:,} ({errors / size:.1%})"
        elif mse is not None:
            yield f"{name} MSE", f"{number(mse)} on {counted(size, 'point')}"


def _complexity(chain: Chain | None) -> Iterator[Entry]:
    if chain is None:
        return
    links = [f"{number(chain.trace, 4)} (trace)", f"{number(chain.worst_case, 4)} (worst case)"]
    if chain.empirical is not None:
        kind = "(exact)" if chain.exact else f"± {number(chain.standard_error, 1)} (estimate)"
        links.insert(0, f"{number(chain.empirical, 4)} {kind}")
    yield "Rademacher, ‖w‖ ≤ 1", " ≤ ".join(links)


def _bounds(analysis: Analysis, taught: Collection[str] | None) -> Iterator[Entry]:
    """Those of the task, the ones that apply first. Values and terms are rounded up."""
    task = analysis.document.model.task
    bounds = {
        name: analysis.bounds[name] for name in bounds_for(task) if taught is None or name in taught
    }
    if not bounds:
        return
    status = analysis.guarantee_status
    subject = "error rate" if task == "classify" else "mean squared error"
    delta = analysis.document.bounds.delta
    yield (
        "Bounds",
        f"{status.word}; each on the true {subject}, at δ = {delta:g}",
    )
    for name, bound in sorted(bounds.items(), key=lambda item: item[1].value is None):
        if bound.value is None:
            yield f"  {name}", f"does not apply. {bound.reason}"
            continue
        marks = ["leading"] * (name == analysis.leading) + ["vacuous"] * bound.vacuous
        marks += [status.of(name).word] * (status.of(name).word != status.word)
        terms = " + ".join(f"{rounded_up(value)} {term}" for term, value in bound.terms.items())
        yield f"  {name}", f"{rounded_up(bound.value):<8} {', '.join(marks):<8} ({terms})"
