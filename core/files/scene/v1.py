"""Version 1 of the .mlab format. It is released: no key, type or default here may ever change.

The order of the fields is the order in a file. A whole number may be written as 3 or as 3.0.
"""

from typing import Literal

from msgspec import Struct, field

Whole = int | float
Rows = list[tuple[float, float, float]]  # x, y and a label of -1 or 1


class Record(Struct, forbid_unknown_fields=True):
    """An entry that the format does not have is a mistake, and is refused."""


class Names(Record):
    x: str | None = None
    y: str | None = None
    label: str | None = None
    negative: str | None = None
    positive: str | None = None


class Model(Record):
    task: str = "classify"
    method: str = "svm"
    kernel: str = "linear"
    sigma: float | None = None
    degree: Whole = 3
    coef0: float = 1.0
    features: Whole = 1
    spelling: str = "reg_lambda"
    strength: float = 1.0
    offset: bool = True
    standardize: bool = False


class Bounds(Record):
    delta: float = 0.05
    radius: float | None = None
    target_bound: float | None = None
    theta: float | None = None
    norm_bound: float | None = None


class Recipe(Record):
    population: str
    noise: float
    size: Whole
    seed: Whole
    drawing: Rows | None = None
    test_size: Whole = 0


class Source(Record):
    recipe: Recipe
    model: Model
    bounds: Bounds
    moved: list[str] = []
    spoiled: str | None = None


class Box(Record):
    left: float
    right: float
    bottom: float
    top: float


class View(Record):
    box: Box | None = None
    equal_scales: bool = True
    layers: dict[str, bool] = {}
    opened: str | None = None
    slider: str | None = None


class Scene(Record):
    format: Literal["marginlab-scene"] = "marginlab-scene"
    version: Literal[1] = 1
    title: str = ""
    note: str = ""
    names: Names = field(default_factory=Names)
    model: Model = field(default_factory=Model)
    pinned: Model | None = None
    bounds: Bounds = field(default_factory=Bounds)
    source: Source | None = None
    skipped_rows: Whole = 0
    view: View = field(default_factory=View)
    points: Rows = []
    test: Rows = []
