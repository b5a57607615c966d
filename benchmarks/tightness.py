"""How tight each bound is: prints the tables of docs/bounds.md. Every figure is seeded."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from benchmarks.tables import verdict
from marginlab.analysis import analyse
from marginlab.document import Document, SampleSpec
from marginlab.extras import error_on
from marginlab.guarantee import draw
from marginlab.populations import POPULATIONS, fresh
from marginlab.populations.distributions import Pattern
from marginlab.populations.floor import floor
from marginlab.solvers.arrays import Floats
from marginlab.solvers.bounds import bounds_for, rounded_up
from marginlab.solvers.bounds.settings import BoundSettings
from marginlab.solvers.bounds.witness import WITNESS
from marginlab.solvers.model import Model, Task
from marginlab.studies.repeat import Repeats, repeat
from marginlab.witnessing import witnessed

TIMES = 200
BOUND_SETTINGS = BoundSettings(delta=0.05)  # `repeat` gives each bound the whole of δ
SVM = Model(parametrisation="C", strength=10.0)
RIDGE = Model(task="regress", method="ridge")

SIZE, EXCESS, ON_SINE = 200, 0.1, 0.15  # the witness's targets
SHARED, FRESH = 20, 5000  # samples, and fresh points for the true errors on each
CLASSIFIERS = {
    f"{title}, {kernel}": replace(model, kernel=kernel, params={"sigma": 0.3})
    for kernel in ("rbf", "linear")
    for title, model in (
        ("SVM", SVM),
        ("Fisher", Model(method="fisher")),
        ("Logistic", Model(method="logistic")),
    )
}
REGRESSIONS = {kernel: replace(RIDGE, kernel=kernel) for kernel in ("rbf", "linear")}

# Every bound of its task applies to each of these.
TRIALS, TRIAL_SIZE = 2000, 50
ON_TRIAL = {
    "overlapping-blobs": Model(offset=False),
    "sine": replace(RIDGE, params={"features": 5}),
}

COLUMNS = {
    "classify": [name for name in bounds_for("classify") if name not in ("growth", "witness")],
    "regress": ["ridge", "ridge-textbook"],
}

# A title, a population, the model for n points, and the sizes.
SETTINGS: tuple[tuple[str, str, Callable[[int], Model], tuple[int, ...]], ...] = (
    ("Blobs, linear", "blobs", lambda n: SVM, (20, 50, 200, 2000)),
    (
        "Moons, rbf",
        "moons",
        lambda n: replace(SVM, kernel="rbf", params={"sigma": 0.3}),
        (20, 50, 200, 2000),
    ),
    ("Overlapping, linear", "overlapping-blobs", lambda n: SVM, (50, 2000)),
    ("Blobs, no offset", "blobs", lambda n: Model(offset=False, strength=n / 4), (200, 10_000)),
    ("Line", "line", lambda n: RIDGE, (50, 2000, 50_000)),
    ("Line, no offset", "line", lambda n: replace(RIDGE, offset=False), (50, 2000, 50_000)),
)


def measure(
    population: str, model: Model, size: int, times: int = TIMES, witnesses: int = 0
) -> Repeats:
    spec = SampleSpec(population, POPULATIONS[population].noise, size, seed=0, test_size=size)
    return repeat(
        draw(Document(model=model, bounds=BOUND_SETTINGS), spec), times=times, witnessed=witnesses
    )


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def table(task: Task) -> None:
    names = COLUMNS[task]
    row(f"Setting, at δ = {BOUND_SETTINGS.delta:g}", "n", "True", *(f"`{name}`" for name in names))
    row(*["---"] * (3 + len(names)))
    every: list[Repeats] = []
    for title, population, model, sizes in SETTINGS:
        for size in sizes if POPULATIONS[population].task == task else ():
            found = measure(population, model(size), size)
            medians = {each.name: rounded_up(each.median, 2) for each in found.tallies}
            true = f"{np.median(found.true_errors):.3f}"
            row(title, f"{size:,}", true, *(medians.get(name, "") for name in names))
            every.append(found)
    sums = zip(*(counts(name, every) for name in names), strict=True)
    for title, line in zip(("Samples", "Broken", "Too close"), sums, strict=True):
        row(f"*{title}*", "", "", *(f"{each:,}" for each in line))
    print()


def shared(population: str, models: dict[str, Model]) -> dict[str, dict[str, Floats]]:
    """By model, the true error and each bound on the same samples, which share their witnesses."""
    found: dict[str, list[dict[str, float | None]]] = {title: [] for title in models}
    task, noise = POPULATIONS[population].task, POPULATIONS[population].noise
    for seed in range(SHARED):
        spec = SampleSpec(population, noise, SIZE, seed, test_size=SIZE * (task == "regress"))
        truth = fresh(spec, FRESH, f"truth {seed}")
        for title, model in models.items():
            analysis = analyse(draw(Document(model=model, bounds=BOUND_SETTINGS), spec))
            values = {name: bound.value for name, bound in witnessed(analysis).bounds.items()}
            true = error_on(*truth.problem(model.task), analysis.solution).value
            found[title].append(values | {"true": true})
    return {
        title: {key: np.array([each[key] for each in rows], dtype=np.float64) for key in rows[0]}
        for title, rows in found.items()
    }


def witness_for_classifiers() -> None:
    row("`witness` less the true error", "Bayes error", *CLASSIFIERS, f"Within {EXCESS}")
    row(*["---"] * (3 + len(CLASSIFIERS)))
    for each in (e for e in POPULATIONS.values() if isinstance(e, Pattern) and e.classes == 2):
        fits = shared(each.name, CLASSIFIERS).values()
        excess = [float(np.median(fit[WITNESS.name] - fit["true"])) for fit in fits]
        best = floor(SampleSpec(each.name, each.noise, SIZE, 0), "classify").error
        row(f"`{each.name}`", *(f"{v:.3f}" for v in (best, *excess)), verdict(max(excess) < EXCESS))
    print()


def witness_for_regression() -> None:
    row("Ridge on", "Kernel", "True", "`witness`", f"Under {ON_SINE}")
    row(*["---"] * 5)
    for each in (each for each in POPULATIONS.values() if each.task == "regress"):
        for kernel, fit in shared(each.name, REGRESSIONS).items():
            true, bound = (float(np.median(fit[key])) for key in ("true", WITNESS.name))
            target = verdict(bound < ON_SINE) if (each.name, kernel) == ("sine", "rbf") else ""
            row(f"`{each.name}`", kernel, f"{true:.3f}", rounded_up(bound), target)
    print()


def coverage(population: str, model: Model) -> None:
    found = measure(population, model, TRIAL_SIZE, TRIALS, witnesses=TRIALS)
    title = f"On `{population}`, true {np.median(found.true_errors):.3f}"
    row(title, "Median", "Samples", "Broken", "Too close")
    row(*["---"] * 5)
    for each in found.tallies:
        counted = (f"{count:,}" for count in counts(each.name, [found]))
        row(f"`{each.name}`", rounded_up(each.median, 2), *counted)
    print()


def counts(name: str, runs: list[Repeats]) -> list[int]:
    """On how many samples a bound applied, was broken, and was too close to call."""
    tallies = [each for run in runs for each in run.tallies if each.name == name]
    return [sum(getattr(e, count) for e in tallies) for count in ("applied", "broken", "too_close")]


def run() -> None:
    table("classify")
    table("regress")
    witness_for_classifiers()
    witness_for_regression()
    for population, model in ON_TRIAL.items():
        coverage(population, model)
