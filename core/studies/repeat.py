"""The same settings on many fresh samples: how often does each bound fail?"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from marginlab import populations, sliders
from marginlab.analysis import bound_inputs, fitted, leading_bound, scored
from marginlab.document import Document
from marginlab.evaluation import error_title
from marginlab.extras import TrueError, error_on
from marginlab.picture import Lattice, Paths
from marginlab.solvers import bounds
from marginlab.solvers.arrays import Floats, Progress, subprogress, unwatched
from marginlab.solvers.bounds.witness import WITNESS
from marginlab.solvers.solution import Solution
from marginlab.studies import stages
from marginlab.studies.function_pictures import outline
from marginlab.witnessing import witness_of

TIMES = 200
WITNESSED = 50  # of the samples: their witnesses take far longer than the rest
ROUGH, CLOSE = 5000, 100_000  # fresh points: for every fit, and for one that is near a bound


@dataclass(frozen=True, eq=False)
class Tally:
    """One would-be limit on the true error, over all the samples."""

    name: str
    title: str
    values: Floats  # NaN where it did not apply
    broken: int  # times that the true error was above it by more than its own precision
    too_close: int  # times that the two were within that precision

    @property
    def applied(self) -> int:
        return int(np.count_nonzero(~np.isnan(self.values)))

    @property
    def median(self) -> float:
        return float(np.nanmedian(self.values))

    @property
    def text(self) -> str:
        close = f", and {self.too_close} too close to call" if self.too_close else ""
        return f"broken {self.broken} of {self.applied} times{close}"


@dataclass(frozen=True, eq=False)
class Repeats:
    """Arrays have one entry for each sample that admitted a fit."""

    times: int
    delta: float
    outlines: tuple[Paths, ...]
    true_errors: Floats
    precisions: Floats  # half the width of each true error's 95% interval
    tallies: tuple[Tally, ...]  # of the bounds that applied at least once
    training: Tally  # the training error, put to the same test though it is no bound
    leading: str
    line: float  # where a bound becomes vacuous

    @property
    def note(self) -> str:
        fits = len(self.true_errors)
        failed = (
            f" {self.times - fits} of the samples admitted no fit." if fits < self.times else ""
        )
        some = [e.applied for e in self.tallies if e.name == WITNESS.name and e.applied < fits]
        witness = f" The slow witness bound is tried on the first {some[0]}." if some else ""
        return (
            f"The settings were fixed before these {self.times} samples, so each bound has the "
            f"whole δ = {self.delta:g}: on average it may fail {self.delta * self.times:g} times."
            f"{failed}{witness}"
        )


def repeat(
    document: Document,
    lattice: Lattice | None = None,
    progress: Progress = unwatched,
    times: int = TIMES,
    witnessed: int = WITNESSED,
) -> Repeats:
    if document.provenance is None:
        raise ValueError("Choose a population first: repeating needs fresh samples.")
    task, spec = document.model.task, document.provenance.spec
    X, y = populations.fresh(spec, CLOSE, "truth").problem(task)
    outlines, truths, training = [], [], []
    limits: list[list[float | None]] = []
    witnessed = witnessed if document.shows(WITNESS.name) else 0
    for sample, stage in zip(samples(document, times), stages(progress, times), strict=True):
        solution = fitted(sample, sample.model, None, subprogress(stage, 0, 0.3))
        if not isinstance(solution, Solution):
            raise ValueError("Repeating is for two classes, and this population has more.")
        if not solution.has_fit:
            continue
        scores = scored(solution, sample.test, subprogress(stage, 0.3, 0.4))
        inputs = bound_inputs(sample, solution, scores)
        found = bounds.evaluate_all(inputs, {})
        if inputs and found[WITNESS.name].pending and len(limits) < witnessed:
            found[WITNESS.name] = witness_of(spec, inputs, subprogress(stage, 0.4, 0.8))
        limits.append([bound.value for bound in found.values()])
        truths.append(_true_error(X, y, solution, limits[-1], subprogress(stage, 0.8, 1)))
        training.append(scores.train)
        outlines.append(outline(solution, document, lattice))
    true_errors = np.array([each.value for each in truths])
    precisions = np.array([each.precision for each in truths])
    columns = np.array(limits, dtype=np.float64).reshape(-1, len(bounds.BOUNDS)).T
    tallies = (
        tally(name, bound.title, values, true_errors, precisions)
        for (name, bound), values in zip(bounds.BOUNDS.items(), columns, strict=True)
    )
    title = error_title("Training", document.model)
    return Repeats(
        times=times,
        delta=document.bounds.delta,
        outlines=tuple(outlines),
        true_errors=true_errors,
        precisions=precisions,
        tallies=tuple(each for each in tallies if each.applied),
        training=tally("train", title, np.array(training), true_errors, precisions),
        leading=leading_bound(next(samples(document, 1))),
        line=float(np.mean(y**2)) if task == "regress" else 1.0,
    )


def samples(document: Document, times: int) -> Iterator[Document]:
    """The document with one fresh sample after another. Resample never shows any of them.

    Weights of classes carry over. Those of single points belong to the points, and do not.
    """
    assert document.provenance is not None
    spec, document = document.provenance.spec, sliders.with_sigma(document)
    for index in range(times):
        purpose = f"{index} after {populations.identity(spec)}"
        points = populations.fresh(spec, spec.size, f"sample {purpose}")
        test = populations.fresh(spec, spec.test_size, f"test {purpose}")
        yield replace(document, points=points, test=test)


def tally(name: str, title: str, values: Floats, true_errors: Floats, precisions: Floats) -> Tally:
    """Counts the samples on which a would-be bound failed. The arrays are (samples,)."""
    excess = true_errors - values
    broken, close = excess > precisions, np.abs(excess) <= precisions
    return Tally(name, title, values, int(broken.sum()), int(close.sum()))


def _true_error(
    X: Floats, y: Floats, solution: Solution, limits: list[float | None], progress: Progress
) -> TrueError:
    rough = error_on(X[:ROUGH], y[:ROUGH], solution, subprogress(progress, 0, 0.1))
    if all(each is None or abs(each - rough.value) > 1.5 * rough.precision for each in limits):
        return rough
    return error_on(X, y, solution, subprogress(progress, 0.1, 1))
