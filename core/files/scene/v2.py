"""Version 2 of the .mlab format. Once released, nothing here may change.

A model keeps the numbers of its kernel and loss by name, so it can hold any method's, and several
views can be open. A scene with steps is a lesson, and a coordinate can be a date. A `table` holds
points with other than two columns or two classes, or with weights. The rest is as in version 1.
"""

from typing import Any, Literal

from msgspec import field

from marginlab.files.scene.v1 import Box, Names, Recipe, Record, Rows, Whole


class Model(Record):
    task: str = "classify"
    method: str = "svm"
    kernel: str = "linear"
    params: dict[str, int | float] = {}  # one that is left out has its option's default
    spelling: str = "reg_lambda"
    strength: float = 1.0
    offset: bool = True
    standardize: bool = False
    class_weights: list[float] | Literal["balanced"] = []
    strategy: str | None = None


class Table(Record):
    """It takes the place of `names`, `dates`, `points` and `test`. All numbers count from 0."""

    columns: list[str | None]
    classes: list[str | None]
    label: str | None = None
    dates: list[int] = []
    across: int = 0
    up: int | None = None  # None plots the label
    inputs: list[int] | None = None  # None: those that are plotted
    points: list[list[float]] = []  # each column's value, the class's number and the weight
    test: list[list[float]] = []


class Bounds(Record):
    delta: float = 0.05
    radius: float | None = None
    target_bound: float | None = None
    theta: float | None = None
    norm_bound: float | None = None
    textbook: bool = False


class Source(Record):
    recipe: Recipe
    model: Model
    bounds: Bounds
    moved: list[str] = []
    spoiled: str | None = None


class OpenView(Record):
    id: str
    kind: str
    options: dict[str, Any] = {}


class View(Record):
    box: Box | None = None
    equal_scales: bool = True
    layers: dict[str, bool] = {}
    views: list[OpenView] = []
    slider: str | None = None
    notation: str = "standard"
    cuts: list[tuple[int, float]] = []
    focus: list[int] = []


class Sample(Record):
    population: str | None = None
    noise: float | None = None
    size: Whole | None = None
    seed: Whole | None = None
    drawing: Rows | None = None
    test_size: Whole | None = None
    tuned: bool = False  # its author chose the settings or the seed by looking
    random: bool = False  # a window picks the seed itself


class PointEdits(Record):
    """What a patch may hold besides the entries of a scene. Points are numbered from 1."""

    sample: Sample | None = None
    move_points: list[tuple[int, float, float]] = []
    remove_points: list[int] = []
    add_points: Rows = []


class Step(Record, omit_defaults=True):
    title: str = ""
    text: str = ""
    formula: str | list[str] = []
    patch: dict[str, Any] = {}
    numbers: list[str] = []
    controls: list[str] = []
    bounds: list[str] | None = None
    question: str = ""
    answer: str = ""
    hide_fit: bool = False


class Resume(Record):
    """The scene as it was when a lesson was saved, if it had changes that no step holds."""

    step: int
    scene: "Scene"


class Scene(Record):
    format: Literal["marginlab-scene"] = "marginlab-scene"
    version: Literal[2] = 2
    title: str = ""
    note: str = ""
    names: Names = field(default_factory=Names)
    dates: list[Literal["x", "y"]] = []  # the coordinates that are days since 1970-01-01
    model: Model = field(default_factory=Model)
    pinned: Model | None = None
    bounds: Bounds = field(default_factory=Bounds)
    source: Source | None = None
    skipped_rows: Whole = 0
    view: View = field(default_factory=View)
    points: Rows = []
    test: Rows = []
    table: Table | None = None
    steps: list[dict[str, Any]] = []  # each a Step, read by itself so that a refusal can number it
    resume: Resume | None = None
