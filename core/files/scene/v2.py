"""Version 2 of the .mlab format. Once released, nothing here may change.

A model keeps the numbers of its kernel and loss by name, so it can hold any method's, and several
views can be open. Everything else is as in version 1.
"""

from typing import Any, Literal

from msgspec import field

from marginlab.files.scene.v1 import Bounds, Box, Names, Recipe, Record, Rows, Whole


class Model(Record):
    task: str = "classify"
    method: str = "svm"
    kernel: str = "linear"
    params: dict[str, int | float] = {}  # one that is left out has its option's default
    spelling: str = "reg_lambda"
    strength: float = 1.0
    offset: bool = True
    standardize: bool = False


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


class Scene(Record):
    format: Literal["marginlab-scene"] = "marginlab-scene"
    version: Literal[2] = 2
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
