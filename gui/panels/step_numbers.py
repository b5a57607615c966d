"""The numbers that a step can name, as tiles."""

from collections.abc import Iterator, Sequence

from marginlab.analysis import Analysis
from marginlab.document import Document
from marginlab.evaluation import error_title
from marginlab.extras import Extras
from marginlab.files.scene.steps import NUMBERS
from marginlab.gui.formats import MISSING, number
from marginlab.gui.panels.readings import PENDING, bound_value, completed
from marginlab.gui.state.overlay import Tile
from marginlab.gui.theme import Theme
from marginlab.notation import Notation, objective_form
from marginlab.solvers.bounds import BOUNDS
from marginlab.solvers.multiclass import Multiclass

_MOST_WEIGHTS = 3


def named_tiles(
    document: Document,
    analysis: Analysis,
    extras: Extras | None,
    theme: Theme,
    notation: Notation,
    of_views: Sequence[Tile] = (),
) -> Iterator[Tile]:
    """Those that the document's step names. The analysis may be that of a moment ago."""
    names = document.step.numbers if document.step else ()
    if set(names) - {"view"} and not analysis.fit.has_fit:
        yield Tile("No fit", analysis.fit.status.replace("-", " "))
        return
    for name in names:
        if name == "view":
            yield from of_views
        elif name not in BOUNDS:
            yield _tile(name, analysis, extras, notation)
        elif document.shows(name):
            yield bound_tile(name, completed(analysis, extras), theme)


def concealed_tiles(document: Document) -> Iterator[Tile]:
    """They come from the step alone: even which numbers exist could give the fit away."""
    for name in document.step.numbers if document.step else ():
        if name in BOUNDS and document.shows(name):
            yield Tile(BOUNDS[name].full_title, "?")
        elif name in NUMBERS and name != "view":
            yield Tile(_caption(name, document), "?")


def _caption(name: str, document: Document) -> str:
    words = {
        "margin": "Margin",
        "width": "Band width",
        "rademacher": "Complexity",
        "trace": "Trace bound",
    }
    caption = words.get(name, NUMBERS[name])
    if name in ("train", "test", "true"):
        return error_title(caption.removesuffix(" error"), document.model)
    return caption if document.model.task == "classify" else caption.replace("error", "MSE")


def bound_tile(name: str, analysis: Analysis, theme: Theme) -> Tile:
    bound, status, provenance = (
        analysis.bounds[name],
        analysis.guarantee_status.of(name),
        analysis.document.provenance,
    )
    remark, colour = status.word, theme.good if status.guarantee else theme.caution
    if bound.pending:
        remark = ""
    elif analysis.fit.status != "optimal" and not status.guarantee:
        remark, colour = "inexact fit", theme.bad
    elif bound.value is None or bound.vacuous:
        remark, colour = "vacuous" if bound.vacuous else "does not apply", theme.bad
    elif status.guarantee and provenance and provenance.moved:
        remark = "guarantee, tuned"
    return Tile(BOUNDS[name].full_title, bound_value(bound), remark, colour)


def _tile(name: str, analysis: Analysis, extras: Extras | None, notation: Notation) -> Tile:
    fit, scores, document = analysis.solution, analysis.scores, analysis.document
    size, classifies = len(document.points), document.model.task == "classify"
    caption = _caption(name, document)
    ball, waiting = document.bounds.norm_bound or 1.0, MISSING if extras else PENDING
    match name:
        case "points":
            return Tile("Points", f"{size:,}", notation.count)
        case "objective" if isinstance(analysis.fit, Multiclass):
            return Tile(caption, number(analysis.fit.objective), "λ form")
        case "objective":
            form = objective_form(fit, notation.parametrisation(fit.method, fit.model))
            return Tile(caption, number(form.value), form.name)
        case "floor" if document.provenance:
            value = number(round(extras.floor.error, 6), 2) if extras and extras.floor else waiting
            return Tile(caption, value, "Bayes error" if classifies else "noise variance")
        case "weights" if fit.w is not None:
            shown = [number(each, 2) for each in fit.w[:_MOST_WEIGHTS]]
            return Tile(caption, f"({', '.join(shown + ['…'] * (len(fit.w) > _MOST_WEIGHTS))})")
        case "margin" | "width" if classifies and fit.margin:
            times = 1 if name == "margin" else 2
            return Tile(caption, number(times * fit.margin, 3), NUMBERS[name])
        case "smallest-margin" if classifies and fit.margin:
            return Tile(caption, number((fit.y * fit.values).min() * fit.margin, 3), "min y·f/‖w‖")
        case "support" if analysis.fit.support is not None:
            return Tile(caption, f"{len(analysis.fit.support):,}", f"of {size:,}")
        case "zeros" if fit.w is not None:
            return Tile(caption, str((fit.w == 0).sum()), f"of {len(fit.w)}")
        case "train":
            counts = f"{scores.train_errors:,} of {size:,}" if classifies else ""
            return Tile(caption, number(scores.train, 3), counts)
        case "true":
            true = extras.true_error if extras else None
            value, remark = true.text.split(" ", 1) if true else (waiting, "")
            return Tile(caption, value, remark)
        case "rademacher":
            chain = extras.complexities[0].plain if extras and extras.complexities else None
            value = number(chain.times(notation.ball_factor).empirical, 3) if chain else waiting
            return Tile(caption, value, f"{notation.rademacher} on this sample")
        case "trace" if analysis.rademacher:
            trace = notation.ball_factor * ball * analysis.rademacher.trace
            return Tile(caption, number(trace, 3), f"on {notation.rademacher}")
    values = {
        "norm": fit.norm_w,
        "l1-norm": fit.norm_w1,
        "offset": fit.b,
        "test": scores.test,
        "radius": analysis.radius,
    }
    return Tile(caption, number(values.get(name), 3))
