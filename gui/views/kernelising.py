"""Kernelising ridge, a line at a time, beside the product of matrices that each line turns on."""

from collections.abc import Iterator, Sequence

import numpy as np

from marginlab.box import Box
from marginlab.document import ViewState
from marginlab.frames import Frame
from marginlab.gui.canvas.context import Context
from marginlab.gui.canvas.needs import Needs
from marginlab.gui.figure.marks import Figure, Lines, Mark, Stroke, Text
from marginlab.gui.figure.shapes import rectangle
from marginlab.gui.formats import number
from marginlab.gui.theme import Theme
from marginlab.gui.views.demonstration import NO_AXIS, Board, Demonstration, whole
from marginlab.gui.views.matrices import heat_map, row_points
from marginlab.gui.widgets.basic import Part
from marginlab.solvers.arrays import Floats
from marginlab.solvers.kernels import KERNELS
from marginlab.studies.kernelising import Kernelising, kernelising
from marginlab.worker import Job

_LAST = 5
_SIGN = 0.24  # the room for × or =, where a side of K is 1

Factor = tuple[str, Floats, float, float]  # a name, a matrix, and its width and height


class KerneliseView(Demonstration[Kernelising]):
    kind, title = "kernelise", "Kernelising"
    needs = Needs.TWO_CLASSES
    help = "From ridge's equations in w to those in α, one line at a time"
    chart_names = ("The matrices of this line",)

    def make_controls(self) -> Sequence[Part]:
        help = "The arrow keys go from line to line"
        return (self.slider("line", "Line", help, lambda: (self._line, range(_LAST + 1))),)

    def job(self, frame: Frame, state: ViewState) -> Job:
        return Job(kernelising, (frame.analysis,))

    def board(self, context: Context, found: Kernelising | None) -> Board:
        if found is None:
            return Board()
        line = found.lines[self._line]
        factors = self._factors(found)
        width = sum(each[2] + _SIGN for each in factors) - _SIGN
        marks = list(self._product(found, factors, context.theme))
        box = Box(-0.14, width + 0.14, -0.72, 0.54)
        figure = Figure(marks, NO_AXIS, NO_AXIS, box, True, line.reason)
        first = 0 if self.roomy else max(self._line - 1, 0)
        sides = (", ".join(number(v, 3) for v in side[:3]) for side in (line.left, line.right))
        more = ", …" if len(line.left) > 3 else ""
        note = "On your points, this line's left side is ({1}{0}) and its right is ({2}{0})."
        formula = [each.formula for each in found.lines[first : self._line + 1]]
        return Board({"matrices": figure}, formula, note.format(more, *sides))

    @property
    def _line(self) -> int:
        return whole(self.amount("line", 0, _LAST)) or 0

    def _factors(self, found: Kernelising) -> list[Factor]:
        """Two matrices and their product, or K alone."""
        X, (n, d) = found.X, found.X.shape
        cell = float(np.clip(1 / n, 0.07, 0.14))
        thin = min(d * cell, 0.5)
        tall, wide = ("X", X, thin, 1.0), ("X′", X.T, 1.0, thin)
        if self._line == 0:
            return [wide, tall, ("X′X", found.scatter, thin, thin)]
        if self._line <= 2:
            return [
                wide,
                ("α", found.alpha[:, None], cell, 1.0),
                ("w", found.w[:, None], cell, thin),
            ]
        if self._line < _LAST:
            return [tall, wide, ("XX′" if self._line == 3 else "K", X @ X.T, 1.0, 1.0)]
        return [(f"K, {KERNELS[found.document.model.kernel].title}", found.gram, 1.0, 1.0)]

    def _product(self, found: Kernelising, factors: list[Factor], theme: Theme) -> Iterator[Mark]:
        left = 0.0
        for sign, (name, matrix, width, height) in zip(("", "×", "="), factors, strict=False):
            box = Box(left, left + width, -height / 2, height / 2)
            yield heat_map(matrix, box, theme)
            yield Lines([rectangle(*box)], Stroke(theme.faint))
            yield Text((left + width / 2, box.bottom), name, theme.ink, (0, 13))
            yield Text((left - _SIGN / 2, 0), sign, theme.ink)
            if height == width == 1:
                yield from row_points(found.document, found.shown, box.right + 0.06, box, theme)
            left += width + _SIGN
