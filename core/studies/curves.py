"""The record of a sweep."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from marginlab.solvers.arrays import Floats
from marginlab.solvers.parameters import Parameter


@dataclass(frozen=True, eq=False)
class Curve:
    key: str  # its column in a file
    title: str
    values: Floats  # NaN where there is none

    @staticmethod
    def of(key: str, title: str, values: Sequence[float | None]) -> "Curve":
        numbers = np.array(values, dtype=np.float64)
        return Curve(key, title, np.where(np.isfinite(numbers), numbers, np.nan))

    @property
    def empty(self) -> bool:
        return bool(np.isnan(self.values).all())


@dataclass(frozen=True, eq=False)
class Sweep:
    """Errors and bounds along one parameter. Each curve has a value for each position."""

    parameter: Parameter
    values: Floats  # rising; the first may be 0
    errors: tuple[Curve, ...]
    bounds: tuple[Curve, ...]  # keyed by the ids of the bounds
    statuses: tuple[str, ...]
    guarantees: tuple[bool, ...]
    line: float  # where a bound becomes vacuous
    weights: tuple[Curve, ...]  # for the l1 methods, and along the strength on monomials
    current: float | None  # the document's own value
    note: str

    def curve(self, key: str) -> Curve:
        return {each.key: each for each in (*self.errors, *self.bounds, *self.weights)}[key]

    def table(self) -> tuple[list[str], list[list[float | str | None]]]:
        """A header and one row for each position, with None where there is no value."""
        curves = (*self.errors, *self.bounds, *self.weights)
        name = self.parameter.option.removeprefix("--")
        rows: list[list[float | str | None]] = [
            [
                int(value) if self.parameter.integer else value,
                *(None if math.isnan(c.values[row]) else float(c.values[row]) for c in curves),
                self.statuses[row],
                "guarantee" if self.guarantees[row] else "illustrative",
            ]
            for row, value in enumerate(self.values.tolist())
        ]
        return [name, *(each.key for each in curves), "status", "standing"], rows
