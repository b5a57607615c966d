"""The least error that any predictor can have on a population.

    classification   the Bayes error  ∫ min(p₊, p₋),   with the boundary p₊ = p₋
    regression       the noise variance  E Var(y | x)

p₊ and p₋ are the densities of the two classes, each times its share. They are found on a lattice.
With more classes the densest wins, and the error is ∫ (Σ p_c − max p_c).
"""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import scipy

from marginlab import populations
from marginlab.box import Box
from marginlab.dataset import Dataset
from marginlab.document import SampleSpec
from marginlab.populations.distributions import CUTOFF, Curve, Pattern
from marginlab.regions import borders
from marginlab.solvers.arrays import Floats
from marginlab.solvers.model import Task

CELLS = 400  # along each side of the box
_NO_MASS = 1e-13  # what the Fourier transforms leave of 0


@dataclass(frozen=True, eq=False)
class Floor:
    error: float
    boundary: tuple[Floats, ...] = ()  # paths, each (m, 2)


def floor(spec: SampleSpec, task: Task) -> Floor:
    return _floor(replace(spec, size=1, seed=0, test_size=0), task)


@lru_cache(maxsize=8)
def _floor(spec: SampleSpec, task: Task) -> Floor:
    if isinstance(populations.population(spec.population), Curve):  # of one class only
        return Floor(noise_variance(spec.noise) if task == "regress" else 0.0)
    box, (centres, spread, cutoff) = populations.box(spec), _centres(spec)
    blur = _blur(spread / _cell(box), cutoff)
    densities = [_density(centres, label, box, blur) for label in range(len(centres.classes))]
    if task == "regress":
        return Floor(_variance_given_x(np.sum(densities, axis=0), _ticks(box)[1]))
    error = np.sort(densities, axis=0)[:-1].sum() if spec.noise else _share_outvoted(centres)
    return Floor(float(error), _boundary(densities, box))


def noise_variance(level: float) -> float:
    """Of one coordinate of the noise. Its r²/2σ² is exponential, and is cut off at a."""
    a = CUTOFF**2 / 2
    return float(level**2 * (1 - a / np.expm1(a)))


def _centres(spec: SampleSpec) -> tuple[Dataset, Floats, float]:
    """Equally likely points before the noise, its spread along each axis, and its cutoff."""
    population = populations.population(spec.population)
    if isinstance(population, Pattern):
        count = CELLS - CELLS % population.classes  # so that each class gets its exact share
        first, second = ((np.arange(each) + 0.5) / each for each in (count, CELLS))
        u = np.column_stack([np.repeat(first, CELLS), np.tile(second, count)])
        cutoff = min(CUTOFF, population.noise_limit / spec.noise) if spec.noise else CUTOFF
        return population.labelled(*population.shape(u)), np.full(2, spec.noise), cutoff
    drawn, half = populations.DRAWING.drawn(spec)
    return drawn, spec.noise * half, CUTOFF


def _cell(box: Box) -> Floats:
    return np.array([(box.width or 1.0) / CELLS, (box.height or 1.0) / CELLS])


def _ticks(box: Box) -> tuple[Floats, Floats]:
    across, up = _cell(box)[:, None] * (np.arange(CELLS) + 0.5)
    return box.left + across, box.bottom + up


def _blur(spread: Floats, cutoff: float) -> Floats:
    """The noise's chance of each move, in cells. Rows run along y."""
    across, up = (np.arange(-int(cutoff * s), int(cutoff * s) + 1) / (s or 1) for s in spread)
    squares = up[:, None] ** 2 + across**2
    weights = np.exp(-squares / 2) * (squares <= cutoff**2)
    return np.asarray(weights / weights.sum())


def _density(centres: Dataset, label: int, box: Box, blur: Floats) -> Floats:
    """The chance of each cell and this label. A centre is shared among its four nearest cells."""
    places = (centres.values[centres.labels == label] - (box.left, box.bottom)) / _cell(box) - 0.5
    mass = np.zeros(CELLS * CELLS)
    for corner in ((0, 0), (0, 1), (1, 0), (1, 1)):
        near = np.floor(places) + corner
        cells = np.clip(near, 0, CELLS - 1).astype(np.intp) @ (1, CELLS)
        mass += np.bincount(cells, (1 - np.abs(places - near)).prod(axis=1), len(mass))
    # Mirror images beyond the edges stand for the noise that is reflected there.
    reach = [(side // 2, side // 2) for side in blur.shape]
    wide = np.pad(mass.reshape(CELLS, CELLS) / len(centres), reach, "symmetric")
    size = [scipy.fft.next_fast_len(side, real=True) for side in wide.shape]
    blurred = scipy.fft.irfft2(scipy.fft.rfft2(wide, size) * scipy.fft.rfft2(blur, size), size)
    density = blurred[blur.shape[0] - 1 :, blur.shape[1] - 1 :][:CELLS, :CELLS]
    return np.where(density > _NO_MASS, density, 0.0)


def _variance_given_x(density: Floats, ys: Floats) -> float:
    shares = density.sum(axis=0)
    means = ys @ density / np.where(shares > 0, shares, 1)
    return float((density * np.square(ys[:, None] - means)).sum())


def _share_outvoted(centres: Dataset) -> float:
    """With no noise, only points at the very same place can be confused."""
    places = np.unique(centres.values @ (1, 1j), return_inverse=True)[1]
    counts = [np.bincount(places, centres.labels == c) for c in range(len(centres.classes))]
    return float(np.sort(counts, axis=0)[:-1].sum() / len(centres))


def _boundary(densities: list[Floats], box: Box) -> tuple[Floats, ...]:
    """Where no point ever falls any boundary is best, and this one keeps to the middle."""
    if not all(each.any() for each in densities):
        return ()
    total = np.sum(densities, axis=0)
    nearest = scipy.ndimage.distance_transform_edt(
        total == 0, return_distances=False, return_indices=True
    )
    chances = np.stack(densities, axis=-1)[*nearest] / total[*nearest, None]
    smooth = scipy.ndimage.gaussian_filter(chances, (2.0, 2.0, 0.0), mode="nearest")
    paths = borders(smooth, smooth.argmax(axis=-1), lambda p: p.argmax(axis=-1), *_ticks(box))
    return tuple(np.vstack([path[:-1:3], path[-1:]]) for path in paths)
