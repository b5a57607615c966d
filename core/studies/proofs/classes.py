"""Classes of losses g for which sup_g Σ uᵢg(zᵢ) is exact, whatever the weights u.

Each g is linear in a table with a row for each point, so the supremum needs only u'·table.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from marginlab import populations
from marginlab.dataset import Dataset
from marginlab.document import Document
from marginlab.populations.distributions import on_circle
from marginlab.solvers.arrays import Floats

Member = tuple[int, int]  # its row and column in `FunctionClass.members`
CLASSES = {"classify": ("directions", "lines", "ball"), "regress": ("squared",)}  # usual one first
NO_POPULATION = (
    "This step compares a sample with the population that it came from. "
    "Choose a population on the left: My drawing makes one of your points."
)


class FunctionClass(ABC):
    """Its members on show form a grid. Along a row, w turns or grows."""

    axis: ClassVar[str] = "angle of w, in degrees"
    loss: ClassVar[str]

    @property
    @abstractmethod
    def text(self) -> str:
        """What is in it."""

    @property
    @abstractmethod
    def places(self) -> Floats:
        """Where each column of members is on the axis."""

    @abstractmethod
    def table(self, points: Dataset) -> Floats:
        """Shape (n, k)."""

    @abstractmethod
    def members(self, sums: Floats) -> Floats:
        """Σ uᵢg(zᵢ) for each g on show, (rows, columns), from u'·table, (k,)."""

    @abstractmethod
    def sup(self, sums: Floats) -> Floats:
        """Over the whole class, for each u'·table in (…, k)."""

    @abstractmethod
    def spread(self, corner: Floats) -> float:
        """M: no g varies by more, while no |coordinate| of a point is above the corner's."""

    @abstractmethod
    def line(self, member: Member) -> Floats:
        """(a₁, a₂, b): on the canvas the member is the line a·(x, y) + b = 0."""

    @abstractmethod
    def nearest(self, w: Floats, b: float) -> Member | None:
        """The member on show that stands for ⟨w, x⟩ + b, if that is of this class's kind."""

    def absolute_sup(self, sums: Floats) -> Floats:
        return np.maximum(self.sup(sums), self.sup(-sums))


@dataclass(frozen=True)
class _Turning(FunctionClass):
    directions: int

    @property
    def places(self) -> Floats:
        return np.linspace(0.0, 360.0, self.directions, endpoint=False)

    @property
    def _units(self) -> Floats:
        return on_circle(self.places / 360)

    def line(self, member: Member) -> Floats:
        return np.append(self._units[member[1]], 0.0)

    def nearest(self, w: Floats, b: float) -> Member | None:
        return None if b else (0, int(np.argmax(self._units @ w)))


@dataclass(frozen=True)
class Lines(_Turning):
    """g = 1[y(⟨w, x⟩ + b) ≤ 0], for unit vectors w and offsets b on a grid."""

    offsets: tuple[float, ...] = (0.0,)
    loss = "0-1 loss"

    @property
    def text(self) -> str:
        if len(self.offsets) == 1:
            return f"{self.directions} lines through the origin"
        return f"{self.directions} directions × {len(self.offsets)} offsets"

    def table(self, points: Dataset) -> Floats:
        X, y = points.problem("classify")
        along = X @ self._units.T
        wrong = [y[:, None] * (along + b) <= 0 for b in self.offsets]
        return np.hstack(wrong).astype(np.float32)  # exact for counts, and half the work

    def members(self, sums: Floats) -> Floats:
        return sums.reshape(len(self.offsets), -1)

    def sup(self, sums: Floats) -> Floats:
        return np.asarray(sums.max(axis=-1), dtype=np.float64)

    def spread(self, corner: Floats) -> float:
        return 1.0

    def line(self, member: Member) -> Floats:
        return np.append(self._units[member[1]], self.offsets[member[0]])

    def nearest(self, w: Floats, b: float) -> Member | None:
        offset = b / np.linalg.norm(w)
        if abs(offset) > self.offsets[-1]:
            return None
        row = np.abs(np.subtract(self.offsets, offset)).argmin()
        return int(row), int(np.argmax(self._units @ w))


@dataclass(frozen=True)
class Ball(_Turning):
    """g = −y⟨w, x⟩ with ‖w‖ ≤ B. By Cauchy–Schwarz the supremum is B‖Σ uᵢyᵢxᵢ‖."""

    radius: float
    loss = "−y⟨w, x⟩"

    @property
    def text(self) -> str:
        return f"every w with ‖w‖ ≤ {self.radius:g}"

    def table(self, points: Dataset) -> Floats:
        return -self.radius * points.signs[:, None] * points.plane

    def members(self, sums: Floats) -> Floats:
        return (self._units @ sums)[None]

    def sup(self, sums: Floats) -> Floats:
        return np.asarray(np.linalg.norm(sums, axis=-1))

    def spread(self, corner: Floats) -> float:
        return 2 * self.radius * float(np.linalg.norm(corner))


@dataclass(frozen=True)
class Squared(FunctionClass):
    """g = (y − wx)² with |w| ≤ B. Any weighted sum of these is a parabola in w."""

    radius: float
    axis, loss = "slope w", "squared loss"

    @property
    def text(self) -> str:
        return f"every line y = wx with |w| ≤ {self.radius:g}"

    @property
    def places(self) -> Floats:
        return np.linspace(-self.radius, self.radius, 201)

    def table(self, points: Dataset) -> Floats:
        x, y = points.plane.T
        return np.column_stack([y * y, -2 * x * y, x * x])

    def members(self, sums: Floats) -> Floats:
        return np.array([sums[0] + sums[1] * self.places + sums[2] * self.places**2])

    def sup(self, sums: Floats) -> Floats:
        constant, slope, bend = np.moveaxis(sums, -1, 0)
        # At the vertex if it opens downwards, and else at the higher end.
        vertex = slope / np.where(bend < 0, -2 * bend, 1.0)
        end = np.copysign(self.radius, slope)
        w = np.where(bend < 0, np.clip(vertex, -self.radius, self.radius), end)
        return np.asarray(constant + slope * w + bend * w**2)

    def spread(self, corner: Floats) -> float:
        return float(self.radius * corner[0] + corner[1]) ** 2

    def line(self, member: Member) -> Floats:
        return np.array([self.places[member[1]], -1.0, 0.0])

    def nearest(self, w: Floats, b: float) -> Member | None:
        if b or abs(w[0]) > self.radius:
            return None
        return 0, int(np.abs(self.places - w[0]).argmin())


def class_of(document: Document, name: str = "") -> FunctionClass:
    """The class of that name if it suits the task, and else the usual one. No point shapes it."""
    if document.provenance is None:
        raise ValueError(NO_POPULATION)
    radius = document.bounds.norm_bound or 1.0
    if document.model.task == "regress":
        return Squared(radius)
    if populations.class_count(document.provenance.spec) > 2:
        raise ValueError("These losses are for two classes, and this population has more.")
    if name == "lines":
        reach = np.abs(populations.box(document.provenance.spec)).max()
        return Lines(32, tuple(np.linspace(-reach, reach, 17).tolist()))
    return Ball(360, radius) if name == "ball" else Lines(120)
