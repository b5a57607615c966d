"""The results for a person to read."""

import textwrap
from collections.abc import Collection, Iterator

import numpy as np

from marginlab.analysis import Analysis, setting_of
from marginlab.dataset import Dataset
from marginlab.document import Document
from marginlab.evaluation import message_of
from marginlab.notation import objective_form
from marginlab.report.data import class_counts, fit_keywords, least_error, parameter_values
from marginlab.report.predictions import class_names, part_title
from marginlab.report.summaries import confusion_text, summaries
from marginlab.solvers.bounds import bounds_for, rounded_up
from marginlab.solvers.bounds.rademacher import Chain
from marginlab.solvers.fit import METHODS
from marginlab.solvers.kernels import FEATURES
from marginlab.solvers.model import Model
from marginlab.solvers.multiclass import SOFTMAX, Fitted, Multiclass
from marginlab.solvers.parameters import PARAMETRISATIONS, REG_LAMBDA
from marginlab.solvers.solution import BOUNDED, FREE, Solution
from marginlab.witnessing import witnessed
from marginlab.wording import counted, listed, printable

WIDTH, INDENT = 96, 21
MOST_PARTS = 45  # the pairs of ten classes

Entry = tuple[str, str]


def results_text(
    analysis: Analysis, chain: Chain | None = None, taught: Collection[str] | None = None
) -> str:
    """`chain` is the unit l2 ball's with its estimate. Without it only the closed forms appear.

    `taught` names the only bounds that may appear, as a step of a lesson does.
    """
    analysis = witnessed(analysis)
    document, fit = analysis.document, analysis.fit
    sections = [
        [
            *_data(document),
            ("Model", _model(fit)),
            *_weights(document.points, fit),
            ("Status", f"{fit.status}. {message_of(document.points, fit)}"),
        ]
    ]
    if fit.has_fit:
        found = _parts(document.points, fit) if isinstance(fit, Multiclass) else _fit(fit)
        sections.append([*found, *_scores(analysis), *_floor(document)])
        sections.append([*_summaries(analysis)])
        sections.append([*_complexity(chain or analysis.rademacher), *_bounds(analysis, taught)])
    if fit.has_fit and (taught is None or analysis.leading in taught):
        status = analysis.guarantee_status.of(analysis.leading)
        leading = analysis.named_statement(analysis.leading)
        sections.append([(status.word.capitalize(), status.reason), ("Leading bound", leading)])
    return "\n\n".join("\n".join(map(_line, section)) for section in sections if section) + "\n"


def number(value: float | None, digits: int = 6) -> str:
    return "none" if value is None else f"{value + 0.0:.{digits}g}"


def _line(entry: Entry) -> str:
    name, text = entry
    if "\n" in text:  # a table
        return name.ljust(INDENT) + text.replace("\n", "\n" + " " * INDENT)
    return textwrap.fill(
        text,
        WIDTH,
        initial_indent=name.ljust(INDENT - 1) + " ",
        subsequent_indent=" " * INDENT,
        break_on_hyphens=False,
    )


def _data(document: Document) -> Iterator[Entry]:
    points, model = document.points, document.model
    inputs, (across, *up) = points.roles.inputs_for(model.task), points.roles.plotted
    size, titles = f"{len(points):,}", list(map(printable, points.titles))
    is_plane = up and not points.roles.is_slice(model.task)
    if is_plane and points.columns[across] and points.columns[up[0]]:
        size += f", {titles[up[0]]} against {titles[across]}"
    if document.skipped_rows:
        size += f"; {counted(document.skipped_rows, 'row')} skipped for a missing value"
    yield "Points", size
    if not is_plane:
        yield "Inputs", f"{len(inputs):,}: {listed([titles[index] for index in inputs])}"
        if model.task == "regress" and up:
            yield "Target", titles[up[0]]
    counts = class_counts(document) if METHODS[model.method].labelled else None
    if counts and points.is_multiclass:
        named = zip(counts, map(printable, points.class_titles), strict=True)
        yield "Classes", ", ".join(f"{count:,} of {name}" for count, name in named)
    elif counts:
        sides = zip(("−1", "+1"), points.classes, counts, strict=True)
        texts = (
            f"{count:,} of {sign}" + (f" ({printable(name)})" if name else "")
            for sign, name, count in sides
        )
        yield "Classes", ", ".join(texts)


def _model(fit: Fitted) -> str:
    model, method = fit.model, fit.method
    parts = [method.title, f"{model.kernel} kernel"]
    parts += [
        f"{parameter.symbol} = {number(value)}"
        for parameter, value in parameter_values(model).items()
        if parameter.name not in PARAMETRISATIONS and (parameter, value) != (FEATURES, 1)
    ]
    for each in method.parametrisations:
        if each.name == model.parametrisation:
            parts.append(f"{each.symbol} = {number(model.strength)}")
        elif isinstance(fit, Solution) and fit.has_fit:
            parts.append(f"{each.symbol} = {number(fit.strength_as(each.name))}")
    parts += switches(model)
    return ", ".join(parts + ([fit.strategy] if isinstance(fit, Multiclass) else []))


def switches(model: Model) -> list[str]:
    """In words, those that are not at their defaults."""
    return ["no offset"] * (not model.offset) + ["standardised"] * model.standardize


def _weights(points: Dataset, fit: Fitted) -> Iterator[Entry]:
    parts = []
    if points.is_weighted and not fit.method.hard:
        parts.append(f"by point, {number(points.weights.min())} to {number(points.weights.max())}")
    if isinstance(by_class := fit_keywords(points, fit).get("class_weight"), dict):
        by_class = ", ".join(f"{number(v)} for {printable(name)}" for name, v in by_class.items())
    if parts := parts + [f"by class, {by_class}"] * bool(by_class):
        yield "Weights", f"{'; '.join(parts)}. In the errors and bounds each point counts once."


def _parts(points: Dataset, fit: Multiclass) -> Iterator[Entry]:
    names = list(map(printable, points.class_titles))
    for place, part in enumerate(fit.parts[:MOST_PARTS]):
        solution = part.solution
        facts = [] if solution.w is None else [f"w = ({', '.join(map(number, solution.w))})"]
        facts += [f"b = {number(solution.b)}", f"‖w‖ = {number(solution.norm_w)}"]
        facts += (
            [] if solution.support is None else [counted(len(solution.support), "support vector")]
        )
        yield "" if place else "Functions", f"{part_title(part, names)}: {', '.join(facts)}"
    if len(fit.parts) > MOST_PARTS:
        yield "", f"and {len(fit.parts) - MOST_PARTS:,} more, which the JSON has"
    is_joint = fit.strategy == SOFTMAX
    yield "Objective", number(fit.objective) + ("" if is_joint else ", the sum over the fits")
    if fit.gap is not None:
        yield "Duality gap", f"{number(fit.gap, 2)} (relative{'' if is_joint else ', the worst'})"
    if fit.support is not None:
        yield "Support vectors", f"{len(fit.support):,}, of one fit or more"


def _fit(solution: Solution) -> Iterator[Entry]:
    if solution.w is not None:
        yield "w", ", ".join(map(number, solution.w.tolist()))
    yield "b", number(solution.b)
    space = " (on the standardised points)" if solution.model.standardize else ""
    yield "‖w‖", number(solution.norm_w) + space
    if (
        solution.model.task == "classify"
        and solution.method.labelled
        and solution.margin is not None
    ):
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
        if solution.rho is not None:
            paid = float(solution.weights @ solution.losses) * solution.reg_lambda
            parts = f"{number(form.penalty)} penalty − {number(paid - form.loss)} νnρ"
            parts += f" + {number(paid)} loss, at ρ = {number(solution.rho)}"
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
            yield (
                f"{name} {'errors' if analysis.fit.method.labelled else 'outliers'}",
                f"{errors:,} of {size:,} ({errors / size:.1%})",
            )
        elif mse is not None:
            yield f"{name} MSE", f"{number(mse)} on {counted(size, 'point')}"


def _summaries(analysis: Analysis) -> Iterator[Entry]:
    names = class_names(analysis.document.points, analysis.fit)
    for name, summary in zip(("Training", "Test"), summaries(analysis), strict=True):
        if summary.confusion is not None:
            yield f"{name} confusion", confusion_text(summary.confusion, names)
        if summary.auc is not None:
            yield f"{name} AUC", f"{number(summary.auc, 4)}, the area under the ROC curve"
        if summary.r2 is not None:
            yield f"{name} R²", number(summary.r2, 4)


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
        name: analysis.bounds[name]
        for name in bounds_for(setting_of(analysis.document))
        if taught is None or name in taught
    }
    if not bounds:
        return
    status = analysis.guarantee_status
    subject = "error rate" if task == "classify" else "mean squared error"
    subject = subject if analysis.fit.method.labelled else "rate of false alarms"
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
