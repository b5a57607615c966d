"""Pictures of functions other than the fit: the best fit to coin flips, and one point's term."""

from marginlab.analysis import Analysis
from marginlab.picture import Lattice, Picture, curve, surface
from marginlab.solvers.arrays import Progress
from marginlab.solvers.solution import Function
from marginlab.studies.rademacher import Flips, flips

_TERM_LEVELS = (-0.75, -0.5, -0.25, 0.25, 0.5, 0.75)


def pictured_flips(
    analysis: Analysis, count: int, lattice: Lattice, progress: Progress
) -> tuple[Flips, Picture]:
    result = flips(analysis, count, progress)
    return result, _picture(analysis, result.best, lattice, (0.0,))


def pictured_term(analysis: Analysis, index: int, lattice: Lattice, progress: Progress) -> Picture:
    return _picture(analysis, analysis.solution.term(index), lattice, _TERM_LEVELS)


def _picture(
    analysis: Analysis, function: Function | None, lattice: Lattice, levels: tuple[float, ...]
) -> Picture:
    if function is None:
        return Picture(lattice)
    if analysis.solution.model.task == "regress":
        return curve(function, lattice)
    coarser = Lattice(lattice.box, lattice.width, lattice.height, step=2)
    return surface(function, coarser, levels, relative=True)
