"""Where the boundary runs when a class needs a score above some threshold other than 0."""

from dataclasses import dataclass, replace

import numpy as np

from marginlab.analysis import Analysis
from marginlab.picture import Lattice, Paths, slice_of, surface
from marginlab.solvers.arrays import Floats, Progress, unwatched
from marginlab.solvers.functions import Function
from marginlab.solvers.multiclass import Multiclass
from marginlab.studies.outcomes import leads

_PIXELS_APART = 3


def boundary_at(
    analysis: Analysis,
    label: int,
    threshold: float,
    lattice: Lattice,
    progress: Progress = unwatched,
) -> Paths:
    """The level of f, or among three or more classes that of one class's lead."""
    fit, cut = analysis.fit, slice_of(analysis.document, lattice)
    if not fit.has_fit or analysis.document.model.task != "classify":
        return ()
    if isinstance(fit, Multiclass):
        parts = [cut.through(f) for part in fit.parts if (f := part.solution.function)]
        score: Function = _Lead(fit, parts, label, len(analysis.document.points.classes))
    else:
        score = cut.through(fit.function or fit)
    picture = surface(score, replace(lattice, step=_PIXELS_APART), [threshold])
    return picture.contours.get(threshold, ())


@dataclass(frozen=True, eq=False)
class _Lead:
    fit: Multiclass
    parts: list[Function]  # of places in the picture
    label: int
    classes: int

    def decision(self, Z: Floats) -> Floats:
        return self._of([part.decision(Z) for part in self.parts])

    def grid(self, xs: Floats, ys: Floats) -> Floats:
        values = [part.grid(xs, ys).ravel() for part in self.parts]
        return self._of(values).reshape(len(ys), len(xs))

    def _of(self, values: list[Floats]) -> Floats:
        return leads(self.fit, np.column_stack(values), self.classes)[:, self.label]
