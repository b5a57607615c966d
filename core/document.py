"""Everything that decides the picture and the numbers, as immutable records."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from marginlab.box import Box
from marginlab.dataset import Dataset, Roles
from marginlab.solvers.bounds.settings import BoundSettings
from marginlab.solvers.model import Model
from marginlab.solvers.monomials import subscript


@dataclass(frozen=True)
class SampleSpec:
    """All that is needed to draw the same sample again."""

    population: str  # a name in the table of populations
    noise: float
    size: int
    seed: int
    drawing: Dataset | None = field(default=None, hash=False)  # if that is the population
    test_size: int = 0  # test points drawn along with the sample


@dataclass(frozen=True)
class Provenance:
    """Where sampled points came from, and what has been chosen since they were first seen."""

    spec: SampleSpec
    model: Model  # in force when the sample was drawn
    bounds: BoundSettings  # likewise
    moved: frozenset[str] = frozenset()  # sliders moved since: paid for from δ
    spoiled: str | None = None  # why the numbers are illustrative until the next sample
    # Whether this window picked the seed, so that nobody can have seen the sample. Never stored.
    random_seed: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class Document:
    points: Dataset = field(default_factory=Dataset)
    test: Dataset = field(default_factory=Dataset)  # scored and never fitted
    model: Model = field(default_factory=Model)
    pinned: Model | None = None  # a second model, fitted to the same points for comparison
    bounds: BoundSettings = field(default_factory=BoundSettings)
    provenance: Provenance | None = None
    skipped_rows: int = 0  # rows of the imported file that had a missing value
    title: str = ""
    note: str = ""
    lesson: "Lesson | None" = None
    place: int = 0  # of the lesson's step that is on show
    # Whether the points that were opened have given way to others. Never stored.
    started_over: bool = field(default=False, compare=False)

    def __post_init__(self) -> None:
        """The test points always have the columns and classes of the training points.

        Populations live in the plane, so points with other columns or roles are no sample of one.
        """
        if len(self.points.columns) != 2 or self.points.roles != Roles():
            object.__setattr__(self, "provenance", None)
        test = self.test.named_like(self.points) if len(self.test) else self.points.emptied()
        object.__setattr__(self, "test", test)

    @property
    def column_titles(self) -> tuple[str, ...]:
        """All the columns' names on screen. In a classification y is the label, so no axis is y."""
        if self.model.task != "classify":
            return self.points.titles
        columns = enumerate(self.points.columns, 1)
        return tuple(name or f"x{subscript(place)}" for place, name in columns)

    @property
    def axis_titles(self) -> tuple[str, str]:
        titles, roles = self.column_titles, self.points.roles
        up = (self.points.label_column or "y") if roles.up is None else titles[roles.up]
        return titles[roles.across], up

    @property
    def step(self) -> "Step | None":
        return self.lesson.steps[self.place] if self.lesson else None

    @property
    def taught_bounds(self) -> tuple[str, ...] | None:
        """The only bounds that may be shown. None sets no limit."""
        return self.lesson.bounds_at(self.place) if self.lesson else None

    def shows(self, bound: str) -> bool:
        return self.taught_bounds is None or bound in self.taught_bounds


@dataclass(frozen=True)
class ViewState:
    """One open view, as a scene stores it."""

    id: str  # distinct within a Layout
    kind: str  # a key of VIEWS in gui/views/host.py
    options: Mapping[str, object] = field(default_factory=dict)  # JSON; defaults are left out


@dataclass(frozen=True)
class Layout:
    """How a document is looked at. It changes no number, and undo leaves it alone."""

    box: Box | None = None  # None: fit the points
    equal_scales: bool = True
    layers: Mapping[str, bool] = field(default_factory=dict)  # those switched from their default
    views: tuple[ViewState, ...] = ()  # the teaching views that are open
    slider: str | None = None  # the parameter to present with, and to sweep over
    notation: str = "standard"  # a key of NOTATIONS
    # Where a slice cuts the columns that are not plotted; by default at their medians.
    cuts: Mapping[int, float] = field(default_factory=dict)
    focus: tuple[int, ...] = ()  # of three or more classes: the one, or the pair, whose fit shows


@dataclass(frozen=True)
class Scene:
    document: Document = field(default_factory=Document)
    layout: Layout = field(default_factory=Layout)


@dataclass(frozen=True)
class Step:
    """One slide of a lesson. Its text, question and answer are Markdown with $LaTeX$."""

    title: str = ""
    text: str = ""
    formula: tuple[str, ...] = ()  # lines of LaTeX, shown large
    patch: Mapping[str, Any] = field(default_factory=dict)  # see files/scene/patches.py
    numbers: tuple[str, ...] = ()  # shown when presenting
    controls: tuple[str, ...] = ()  # likewise
    bounds: tuple[str, ...] | None = None  # those taught so far; None: as in the step before
    question: str = ""
    answer: str = ""
    hide_fit: bool = False  # with its numbers, until the answer is revealed

    @property
    def has_secret(self) -> bool:
        return bool(self.answer) or self.hide_fit


@dataclass(frozen=True)
class Lesson:
    """Step k shows the scene with the patches of steps 1 to k applied."""

    scene: Scene
    steps: tuple[Step, ...]

    def bounds_at(self, place: int) -> tuple[str, ...] | None:
        limits = (step.bounds for step in self.steps[place::-1])
        return next((each for each in limits if each is not None), None)
