"""What the bounds panel says, row by row: the errors, the lectures' bounds, and tighter ones."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from marginlab.analysis import Analysis, setting_of
from marginlab.document import Document
from marginlab.evaluation import error_title
from marginlab.extras import TrueError
from marginlab.gui.canvas.point_symbols import class_name
from marginlab.gui.formats import MISSING, number
from marginlab.gui.panels.class_readings import short, training_errors, weighs_classes
from marginlab.gui.panels.readings import MARGIN, PENDING, bound_value, margin_bound
from marginlab.notation import Notation
from marginlab.populations.floor import Floor
from marginlab.solvers.bounds import (
    BOUNDS,
    RADEMACHER_BOUNDS,
    Bound,
    BoundValue,
    bounds_for,
    rounded_up,
)
from marginlab.solvers.bounds.textbook import THEOREMS
from marginlab.studies.cross_validation import USUAL_FOLDS
from marginlab.studies.outcomes import Outcomes

COMPLEXITY = "complexity"  # a topic beside the bounds' ids
LECTURES, TIGHTER, BOUNDS_ALONE = "From the lectures", "Tighter bounds", "Bounds"
ERROR = "error"  # the one piece of a bar that is no bound


@dataclass(frozen=True)
class Entry:
    """One row. A heading has nothing but its title."""

    title: str
    value: str = ""
    caption: str = ""  # what it is or what it uses, in a few words
    verdict: Literal["", "guarantee", "illustrative", "vacuous", "does not apply"] = ""
    bar: Mapping[str, float] = field(default_factory=dict)  # its pieces, by TERMS or ERROR
    parts: tuple[str, ...] = ()  # the pieces in words, to be shown as a sum
    topic: str | None = None  # what a click explains
    help: str = ""
    bold: bool = False

    @property
    def is_heading(self) -> bool:
        return not self.value


def quoted_bound(analysis: Analysis, shown: Document) -> str | None:
    """The bound for the sentence on top. As with the leading bound, its value plays no part.

    `shown` is the document on show, whose lesson may limit the bounds.
    """
    document = analysis.document
    if (taught := shown.taught_bounds) is None:
        return THEOREMS[document.model.task].name if document.bounds.textbook else analysis.leading
    return next((name for name in taught if _applies(analysis.bounds[name])), None)


def _applies(bound: BoundValue) -> bool:
    return bound.value is not None or bound.pending


def errors(analysis: Analysis, true: TrueError | None, floor: Floor | None) -> Iterator[Entry]:
    """The best that is possible, then what this fit achieves."""
    document, scores = analysis.document, analysis.scores
    classifies = document.model.task == "classify"
    if document.provenance:
        caption = (
            "the Bayes error: no true error is lower"
            if classifies
            else "the noise variance: no true MSE is lower"
        )
        best = floor.error if floor else None
        text = PENDING if best is None else number(round(best, 4) if classifies else best, 2)
        if analysis.fit.method.labelled:  # a boundary round everything raises no false alarm
            yield Entry("Best possible", text, caption, bar={ERROR: best or 0.0})
        yield Entry(
            error_title("True", document.model),
            true.text.partition(" ")[0] if true else PENDING,
            f"this fit on {true.size:,} fresh points, ±{true.text.partition('±')[2]}"
            if true
            else "this fit on fresh points",
            bar={ERROR: true.value if true else 0.0},
            help="With a 95% interval. It is what every bound below is a limit on.",
        )
        yield from _by_class(analysis, true)
    for name, value, count, size in (
        ("Training", scores.train, scores.train_errors, len(document.points)),
        ("Test", scores.test, scores.test_errors, len(document.test)),
    ):
        if value is not None:
            wrong = "wrong" if analysis.fit.method.labelled else "outside the boundary"
            help = f"{count:,} of {size:,} are {wrong}" if classifies else "The mean of (y − f)²"
            title = error_title(name, document.model)
            yield Entry(title, number(value, 3), bar={ERROR: value}, help=help)
            if name == "Training" and not document.provenance:
                yield from _by_class(analysis, None)


def _by_class(analysis: Analysis, true: TrueError | None) -> Iterator[Entry]:
    """Where a rare class could hide in the mean: the true errors if known, or else in training."""
    document = analysis.document
    for label, errors, size in training_errors(analysis) if weighs_classes(analysis) else ():
        title = f"    within class {short(class_name(document.points, label))}"
        rate, help = errors / size, f"{errors:,} of its {size:,} training points are wrong"
        if document.provenance:
            rate = true.by_class[label] if true and label < len(true.by_class) else 0.0
            help = f"On fresh points of this class. {help}"
        text = PENDING if document.provenance and not true else number(round(rate, 3), 2)
        yield Entry(title, text, bar={ERROR: rate}, help=help)


def cross_validated(analysis: Analysis, found: Outcomes | None, has_ended: bool) -> Entry:
    """It is worked out at rest."""
    title = error_title("Cross-validated", analysis.document.model)
    help = "Each point is predicted by the fit without its fold. "
    help += USUAL_FOLDS.note(len(analysis.document.points))
    if found is None:
        why = "Without one of the folds there is no fit." if has_ended else help
        return Entry(title, MISSING if has_ended else PENDING, bar={ERROR: 0.0}, help=why)
    return Entry(title, number(found.error, 3), bar={ERROR: found.error}, help=help)


def bounds(analysis: Analysis, shown: Document, notation: Notation) -> Iterator[Entry]:
    """Under their two headings. Only the lectures' own bound keeps its row if it does not apply."""
    document, quoted = analysis.document, quoted_bound(analysis, shown)
    theorems = {k: v for k, v in bounds_for(setting_of(document)).items() if shown.shows(k)}
    textbook, sharp = THEOREMS[document.model.task].name, margin_bound(analysis)
    if not document.bounds.textbook and shown.taught_bounds is None:
        theorems.pop(textbook, None)  # it is one click away
    main = textbook if textbook in theorems else sharp
    lectures: list[Entry] = []
    tighter: list[Entry] = []
    for name, theorem in sorted(theorems.items(), key=lambda item: item[0] != main):
        if _applies(analysis.bounds[name]) or name == main:
            is_taught = BOUNDS[name] in RADEMACHER_BOUNDS and (name != sharp or name == main)
            entry = _bound(analysis, theorem, notation, as_sum=name == main, bold=name == quoted)
            (lectures if is_taught else tighter).append(entry)
    if lectures:
        yield from (Entry(LECTURES), *_ingredients(analysis, notation), *lectures)
    if tighter:
        yield from (Entry(TIGHTER if lectures else BOUNDS_ALONE), *tighter)


def in_brief(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Of the bounds, only the lectures' own and the one that is quoted."""
    heading, is_first = None, True
    for entry in entries:
        if entry.is_heading:
            heading = Entry(BOUNDS_ALONE) if is_first and entry.title == TIGHTER else entry
        elif entry.bold or entry.parts or entry.topic not in BOUNDS:
            yield from filter(None, (heading, entry))
            heading, is_first = None, is_first and heading is None


def _ingredients(analysis: Analysis, notation: Notation) -> Iterator[Entry]:
    solution = analysis.solution
    if setting_of(analysis.document) == "classify" and solution.method.labelled:
        help = "The distance from f = 0 to f = ±1, in feature space"
        yield Entry(MARGIN, number(solution.margin, 3), help=help)
    if ball := analysis.ball:
        name, value = notation.rademacher, notation.ball_factor * ball.chain.trace
        yield Entry(
            f"Rademacher complexity {name}",
            f"≤ {rounded_up(value)}",
            f"of the ball that holds this fit, {ball.norm} ≤ {rounded_up(ball.radius)}",
            topic=COMPLEXITY,
            help="How well the functions of that ball can fit coin flips. Click for more.",
        )


def _bound(
    analysis: Analysis, theorem: Bound, notation: Notation, *, as_sum: bool, bold: bool
) -> Entry:
    name = theorem.name
    found, status = analysis.bounds[name], analysis.guarantee_status.of(name)
    title = theorem.title + (" bound" if name == margin_bound(analysis) else "")
    caption = f"uses {theorem.uses}"
    if found.pending:
        return Entry(title, PENDING, caption, topic=name, help=found.reason or "", bold=bold)
    if found.value is None:
        reason = notation.written(found.reason or "")
        return Entry(title, MISSING, reason, "does not apply", topic=name, help=reason, bold=bold)
    terms = {notation.written(theorem.terms[k]): rounded_up(v) for k, v in found.terms.items()}
    lines = [f"{term}: {value}" for term, value in terms.items()]
    return Entry(
        title,
        bound_value(found),
        caption,
        "vacuous" if found.vacuous else "guarantee" if status.guarantee else "illustrative",
        found.terms,
        tuple(f"{value} {_in_a_sum(term)}" for term, value in terms.items()) if as_sum else (),
        name,
        "\n".join([*lines, "Click for the formula and why it holds."]),
        bold,
    )


def _in_a_sum(term: str) -> str:
    """Three must fit on a line."""
    return term.removeprefix("Share ").removesuffix(" loss").split(" MSE")[0].lower()
