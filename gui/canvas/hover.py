"""What to say about the spot under the cursor."""

import numpy as np
import scipy

from marginlab.analysis import Analysis
from marginlab.document import Document
from marginlab.files import dates
from marginlab.frames import gives_chances
from marginlab.gui.canvas.context import class_name
from marginlab.gui.canvas.slicing import held_columns, written
from marginlab.gui.formats import number, one_line
from marginlab.notation import Notation
from marginlab.picture import Lattice, slice_of
from marginlab.solvers.arrays import Floats
from marginlab.solvers.losses import Hinge
from marginlab.solvers.solution import KIND_NAMES

_MOST_UNPLOTTED = 6


def about_spot(xy: Floats, lattice: Lattice, document: Document, analysis: Analysis | None) -> str:
    """Coordinates get as many digits as a pixel can tell apart."""
    pixel, plotted = lattice.pixel, document.points.roles.plotted
    digits = np.clip(np.log10(np.maximum(np.abs(xy), pixel) / pixel) + 1.5, 1, 15).astype(int)
    texts = [number(value, count) for value, count in zip(xy, digits, strict=True)]
    for axis in (axis for axis, column in enumerate(plotted) if column in document.points.dated):
        days = xy[axis] if pixel[axis] < 0.5 else np.floor(xy[axis])
        texts[axis] = dates.written(days) or texts[axis]
    parts = [f"{name} = {text}" for name, text in zip(document.axis_titles, texts, strict=True)]
    parts = parts[: len(plotted)]
    if analysis and (solution := analysis.solution).has_fit:
        with np.errstate(all="ignore"):
            f = solution.decision(slice_of(analysis.document, lattice).inputs_at(xy[None]))
        parts.append(f"f = {number(f[0])}")
        if gives_chances(solution):
            parts.append(f"chance of +1 = {scipy.special.expit(f[0]):.1%}")
    return "     ".join(parts)


def about_point(index: int, analysis: Analysis, notation: Notation) -> str:
    solution = analysis.solution
    y, heading = solution.y[index], f"Point {index + 1}"
    classifies = solution.model.task == "classify"
    if classifies:
        heading += f", class {class_name(analysis.document.points, int(y > 0))}"
    heading = "\n".join([heading, *_unplotted(index, analysis.document)])
    if not solution.has_fit:
        return heading
    f = solution.values[index]
    facts = {"f": f}
    if classifies:
        facts["y·f"] = y * f
        if solution.margin:
            facts["its margin y·f/‖w‖"] = y * f * solution.margin
    else:
        facts["residual"] = y - f
    # What rounding leaves of the slack of a point on its margin is not worth reading.
    facts["slack ξ" if issubclass(solution.method.loss, Hinge) else "loss"] = round(
        solution.losses[index], 12
    )
    if (alphas := notation.alphas(solution)) is not None:
        facts["α"] = alphas[index]
    lines = [heading, *(f"{name} = {number(value)}" for name, value in facts.items())]
    if solution.kinds is not None:
        kind = solution.kinds[index]
        lines.append(f"{KIND_NAMES[kind]} support vector" if kind else "not a support vector")
    return "\n".join(lines)


def _unplotted(index: int, document: Document) -> list[str]:
    """The point's values of the inputs that the picture does not show."""
    points, titles = document.points, document.column_titles
    return [
        f"{one_line(titles[k])} = {written(points, k, points.values[index, k])}"
        for k in held_columns(document)[:_MOST_UNPLOTTED]
    ]
