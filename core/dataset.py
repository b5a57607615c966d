"""Labelled, weighted points, and what their columns and classes are called."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from marginlab.solvers.arrays import Floats, Indices, Mask
from marginlab.solvers.model import Task

Name = str | None  # the user's own word, or None where the data gave none
SIGNS = (-1, 1)  # of class 0 and class 1, as solvers and files have them


@dataclass(frozen=True, eq=False)
class Dataset:
    """Immutable: each edit gives a new one, with the same names.

    Regression ignores the labels but keeps them, so a change of task loses none.
    """

    values: Floats = field(default_factory=lambda: np.empty((0, 2)))  # (n, d)
    labels: Indices = field(default_factory=lambda: np.empty(0, np.intp))  # (n,), into classes
    weights: Floats = field(default_factory=lambda: np.empty(0))  # (n,)
    columns: tuple[Name, ...] = (None, None)  # d of them
    classes: tuple[Name, ...] = (None, None)
    label_column: Name = None
    dated: tuple[int, ...] = ()  # the columns that hold dates, as days since 1970-01-01

    def __post_init__(self) -> None:
        for array in self._arrays:
            array.flags.writeable = False

    @staticmethod
    def of(values: ArrayLike, labels: ArrayLike = 1, weights: ArrayLike = 1.0) -> "Dataset":
        """Unnamed points from copies of the arguments. One label or weight serves for all."""
        table = np.array(values, dtype=np.float64, ndmin=2)
        n, d = table.shape
        indices = np.full(n, labels, dtype=np.intp)
        if (indices < 0).any():
            raise ValueError("Labels count the classes from 0. For ±1, use Dataset.from_signs.")
        classes = (None,) * (indices.max(initial=1) + 1)
        return Dataset(table, indices, np.full(n, weights, dtype=np.float64), (None,) * d, classes)

    @staticmethod
    def from_signs(values: ArrayLike, signs: ArrayLike) -> "Dataset":
        """Like `of`, for two classes that are given as ±1."""
        return Dataset.of(values, np.asarray(signs) > 0)

    def __len__(self) -> int:
        return len(self.values)

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Dataset)
            and self._names == other._names
            and all(map(np.array_equal, self._arrays, other._arrays))
        )

    @property
    def _arrays(self) -> tuple[Floats, Indices, Floats]:
        return self.values, self.labels, self.weights

    @property
    def _names(self) -> tuple[tuple[Name, ...], tuple[Name, ...], Name, tuple[int, ...]]:
        return self.columns, self.classes, self.label_column, self.dated

    @property
    def titles(self) -> tuple[str, ...]:
        """The columns' names, with x and y, or x1, x2, …, where the data gave none."""
        d = len(self.columns)
        usual = ["x", "y"] if d == 2 else [f"x{k + 1}" for k in range(d)]
        return tuple(name or other for name, other in zip(self.columns, usual, strict=True))

    @property
    def signs(self) -> Floats:
        """The labels of two classes as ±1, (n,)."""
        return np.array(SIGNS, dtype=np.float64)[self.labels]

    def problem(self, task: Task) -> tuple[Floats, Floats]:
        """The inputs X and targets y of a fit. A regression predicts the last column."""
        if task == "regress":
            return self.values[:, :-1], self.values[:, -1]
        return self.values, self.signs

    def named_like(self, other: "Dataset") -> "Dataset":
        return Dataset(self.values, self.labels, self.weights, *other._names)

    def unnamed(self) -> "Dataset":
        columns, classes = (None,) * len(self.columns), (None,) * len(self.classes)
        return Dataset(self.values, self.labels, self.weights, columns, classes)

    def joined(self, other: "Dataset") -> "Dataset":
        """With the other's points after its own. They must mean the same columns and classes."""
        values = np.vstack([self.values, other.values])
        labels, weights = np.r_[self.labels, other.labels], np.r_[self.weights, other.weights]
        return Dataset(values, labels, weights, *self._names)

    def only(self, which: Indices | Mask) -> "Dataset":
        return Dataset(self.values[which], self.labels[which], self.weights[which], *self._names)

    def without(self, which: Indices | Mask) -> "Dataset":
        return self.only(np.delete(np.arange(len(self)), which))

    def emptied(self) -> "Dataset":
        return self.only(np.empty(0, np.intp))

    def moved(self, which: Indices, to: ArrayLike) -> "Dataset":
        """With new values, (len(which), d), for some of the points."""
        values = self.values.copy()
        values[which] = to
        return replace(self, values=values)

    def relabelled(self, which: Indices, labels: ArrayLike) -> "Dataset":
        changed = self.labels.copy()
        changed[which] = labels
        return replace(self, labels=changed)
