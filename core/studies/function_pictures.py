"""Pictures of functions other than the fit: refits, the best fit to random signs, one term."""

from dataclasses import replace

from marginlab.analysis import Analysis
from marginlab.document import Document
from marginlab.picture import Lattice, Paths, Picture, curve, picture_of, slice_of, surface
from marginlab.solvers.arrays import Progress
from marginlab.solvers.functions import Function
from marginlab.solvers.solution import Solution
from marginlab.studies.rademacher import Flips, flips

_TERM_LEVELS = (-0.75, -0.5, -0.25, 0.25, 0.5, 0.75)
SAMPLES_ACROSS = 160


def pictured_flips(
    analysis: Analysis, count: int, norm: str, lattice: Lattice, progress: Progress
) -> tuple[Flips, Picture]:
    result = flips(analysis, count, norm, progress)
    return result, _picture(analysis, result.best, lattice, (0.0,))


def pictured_term(analysis: Analysis, index: int, lattice: Lattice, progress: Progress) -> Picture:
    """Of one point's term cᵢk(·, xᵢ) in f."""
    return _picture(analysis, analysis.solution.term(index), lattice, _TERM_LEVELS)


def _picture(
    analysis: Analysis, function: Function | None, lattice: Lattice, levels: tuple[float, ...]
) -> Picture:
    if function is None:
        return Picture(lattice)
    function = slice_of(analysis.document, lattice).through(function)
    if analysis.solution.model.task == "regress":
        return curve(function, lattice)
    coarser = replace(lattice, step=2)
    return surface(function, coarser, levels, relative=True)


def outline(solution: Solution, document: Document, lattice: Lattice | None) -> Paths:
    """A fit's boundary or curve. Nothing without a fit, or a lattice to draw on."""
    if lattice is None or solution.function is None:
        return ()
    step = max(lattice.step, max(lattice.width, lattice.height) // SAMPLES_ACROSS)
    return picture_of(solution.function, document, replace(lattice, step=step)).outline
