"""How tight each bound is: prints the tables of docs/bounds.md. Every figure is seeded."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from marginlab.document import Document, SampleSpec
from marginlab.guarantee import draw
from marginlab.populations import POPULATIONS
from marginlab.solvers.bounds import BOUNDS, rounded_up
from marginlab.solvers.bounds.settings import BoundSettings
from marginlab.solvers.model import Model
from marginlab.studies.repeat import Repeats, Tally, repeat

TIMES = 200
BOUND_SETTINGS = BoundSettings(delta=0.05)  # `repeat` gives each bound the whole of δ
SVM = Model(parametrisation="C", strength=10.0)
RIDGE = Model(task="regress", method="ridge")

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


def measure(population: str, model: Model, size: int) -> Repeats:
    spec = SampleSpec(population, POPULATIONS[population].noise, size, seed=0, test_size=size)
    return repeat(draw(Document(model=model, bounds=BOUND_SETTINGS), spec), times=TIMES)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def table(task: str) -> None:
    names = [name for name, bound in BOUNDS.items() if bound.task == task]
    row(f"Setting, at δ = {BOUND_SETTINGS.delta:g}", "n", "True", *(f"`{name}`" for name in names))
    row(*["---"] * (3 + len(names)))
    tallies: list[Tally] = []
    for title, population, model, sizes in SETTINGS:
        for size in sizes if POPULATIONS[population].task == task else ():
            found = measure(population, model(size), size)
            medians = {each.name: rounded_up(each.median, 2) for each in found.tallies}
            true = f"{np.median(found.true_errors):.3f}"
            row(title, f"{size:,}", true, *(medians.get(name, "") for name in names))
            tallies += found.tallies
    for title, count in (("Samples", "applied"), ("Broken", "broken"), ("Too close", "too_close")):
        sums = (sum(getattr(t, count) for t in tallies if t.name == name) for name in names)
        row(f"*{title}*", "", "", *(f"{each:,}" for each in sums))
    print()


def run() -> None:
    table("classify")
    table("regress")
