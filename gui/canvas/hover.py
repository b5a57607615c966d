"""What to say about the spot under the cursor."""

from collections.abc import Iterator

import numpy as np
import scipy

from marginlab.document import Document
from marginlab.evaluation import part_name
from marginlab.files import dates
from marginlab.frames import Frame, gives_chances
from marginlab.gui.canvas.point_symbols import class_name
from marginlab.gui.canvas.slicing import held_columns, written
from marginlab.gui.formats import number, one_line
from marginlab.notation import Notation
from marginlab.picture import Lattice, slice_of
from marginlab.solvers.arrays import Floats
from marginlab.solvers.fit import uses_labels
from marginlab.solvers.losses import Hinge
from marginlab.solvers.multiclass import ONE_VS_ONE, SOFTMAX, Multiclass
from marginlab.solvers.solution import KIND_NAMES, Solution
from marginlab.wording import counted

_MOST_UNPLOTTED = 6
_NO_SUPPORT = "not a support vector"


def about_spot(xy: Floats, lattice: Lattice, document: Document, frame: Frame | None) -> str:
    """Coordinates get as many digits as a pixel can tell apart."""
    pixel, plotted = lattice.pixel, document.points.roles.plotted
    digits = np.clip(np.log10(np.maximum(np.abs(xy), pixel) / pixel) + 1.5, 1, 15).astype(int)
    texts = [number(value, count) for value, count in zip(xy, digits, strict=True)]
    for axis in (axis for axis, column in enumerate(plotted) if column in document.points.dated):
        days = xy[axis] if pixel[axis] < 0.5 else np.floor(xy[axis])
        texts[axis] = dates.written(days) or texts[axis]
    parts = [f"{name} = {text}" for name, text in zip(document.axis_titles, texts, strict=True)]
    parts = parts[: len(plotted)]
    if frame:
        with np.errstate(all="ignore"):
            parts += _predictions(
                frame, slice_of(frame.analysis.document, lattice).inputs_at(xy[None])
            )
    return "     ".join(parts)


def _predictions(frame: Frame, Z: Floats) -> Iterator[str]:
    fit, titles = frame.analysis.fit, frame.analysis.document.points.class_titles
    if isinstance(fit, Multiclass) and fit.has_fit:
        yield _verdict(fit, fit.decision(Z)[0], titles)
    if (solution := (frame.focused or frame).analysis.solution).has_fit:
        f, name = solution.decision(Z)[0], titles[frame.part.positive] if frame.part else "+1"
        yield f"f = {number(f)}"
        if gives_chances(solution):
            yield f"chance of {one_line(name)} = {scipy.special.expit(f):.1%}"
        elif not solution.method.labelled:
            yield "inside" if f >= 0 else "outside"


def _verdict(fit: Multiclass, values: Floats, titles: tuple[str, ...]) -> str:
    """The class that the functions' values (parts,) predict, and how firmly."""
    scores, name = fit.scores(values), one_line(titles[int(fit.winners(values))])
    if fit.strategy == ONE_VS_ONE:
        tied = ", a tie" if np.count_nonzero(scores == scores.max()) > 1 else ""
        return f"predicted {name} (wins {scores.max():.0f} of its {len(scores) - 1} pairs{tied})"
    if fit.strategy == SOFTMAX:
        return f"predicted {name} (chance {scipy.special.softmax(scores).max():.1%})"
    return f"predicted {name} (largest f, {number(scores.max(), 3)})"


def about_point(index: int, frame: Frame, notation: Notation) -> str:
    fit, document, part = frame.analysis.fit, frame.analysis.document, frame.part
    points, lines = document.points, [f"Point {index + 1}", *_unplotted(index, document)]
    if uses_labels(document.model):
        lines[0] += f", class {class_name(points, int(points.labels[index]))}"
    if points.is_weighted:
        lines.append(f"weight = {number(points.weights[index])}")
    if isinstance(fit, Solution):
        lines += _in_fit(index, fit, notation) if fit.has_fit else []
    elif fit.has_fit:
        lines.append(_verdict(fit, fit.values[index], points.class_titles))
        if fit.support is not None and not part:
            count = sum(index in each.rows[each.solution.support] for each in fit.parts)
            lines.append(f"support vector of {counted(count, 'fit')}" if count else _NO_SUPPORT)
    if part and frame.focused and index in part.rows:
        lines.append(f"In {one_line(part_name(points, part.positive, part.negative))}:")
        lines += _in_fit(
            int(part.rows.searchsorted(index)), frame.focused.analysis.solution, notation
        )
    return "\n".join(lines)


def _in_fit(index: int, solution: Solution, notation: Notation) -> list[str]:
    y, f = solution.y[index], solution.values[index]
    facts = {"f": f}
    if uses_labels(solution.model):
        facts["y·f"] = y * f
        if solution.margin:
            facts["its margin y·f/‖w‖"] = y * f * solution.margin
    elif solution.model.task == "regress":
        facts["residual"] = y - f
    # What rounding leaves of the slack of a point on its margin is not worth reading.
    facts["slack ξ" if issubclass(solution.method.loss, Hinge) else "loss"] = round(
        solution.losses[index], 12
    )
    if (alphas := notation.alphas(solution)) is not None:
        facts["α"] = alphas[index]
    lines = [f"{name} = {number(value)}" for name, value in facts.items()]
    if solution.kinds is not None:
        kind = solution.kinds[index]
        lines.append(f"{KIND_NAMES[kind]} support vector" if kind else _NO_SUPPORT)
    return lines


def _unplotted(index: int, document: Document) -> list[str]:
    """The point's values of the inputs that the picture does not show."""
    points, titles = document.points, document.column_titles
    return [
        f"{one_line(titles[k])} = {written(points, k, points.values[index, k])}"
        for k in held_columns(document)[:_MOST_UNPLOTTED]
    ]
