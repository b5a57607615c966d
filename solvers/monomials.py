"""Monomials of several variables, ordered 1, x, y, x², xy, y², x³, ..."""

import math
from decimal import Decimal
from functools import lru_cache
from itertools import combinations_with_replacement
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from marginlab.solvers.arrays import Floats, Indices

Number = TypeVar("Number", np.float64, np.object_)  # floats or Decimals


def count(dimensions: int, degree: int) -> int:
    """How many monomials have at most this degree, the constant included."""
    return math.comb(dimensions + degree, degree)


@lru_cache(maxsize=16)
def _variables(dimensions: int, degree: int) -> list[tuple[int, ...]]:
    return [
        chosen
        for size in range(degree + 1)
        for chosen in combinations_with_replacement(range(dimensions), size)
    ]


@lru_cache(maxsize=16)
def exponents(dimensions: int, degree: int) -> Indices:
    """One row a monomial and one column a variable."""
    table = np.zeros((count(dimensions, degree), dimensions), dtype=np.intp)
    for row, chosen in enumerate(_variables(dimensions, degree)):
        for variable in chosen:
            table[row, variable] += 1
    table.flags.writeable = False
    return table


@lru_cache(maxsize=16)
def _recurrence(dimensions: int, degree: int) -> list[tuple[int, int]]:
    """Each monomial above degree 1 as an earlier one times a variable."""
    variables = _variables(dimensions, degree)
    row_of = {chosen: row for row, chosen in enumerate(variables)}
    return [(row_of[chosen[:-1]], chosen[-1] + 1) for chosen in variables[dimensions + 1 :]]


def evaluate(X: NDArray[Number], degree: int) -> NDArray[Number]:
    """One row a point and one column a monomial, stored column by column."""
    n, dimensions = X.shape
    rows = np.empty((count(dimensions, degree), n), X.dtype)
    rows[0] = 1 if X.dtype != object else Decimal(1)
    rows[1 : dimensions + 1] = X.T
    if degree > 1:
        for row, (earlier, variable) in enumerate(_recurrence(dimensions, degree), dimensions + 1):
            np.multiply(rows[earlier], rows[variable], out=rows[row])
    return rows.T


@lru_cache(maxsize=16)
def binomials(dimensions: int, degree: int) -> list[tuple[int, int, int]]:
    """The terms (i, j, factor) in which (u + c)^αⱼ = Σ factor · c^(αⱼ − αᵢ) · u^αᵢ."""
    table = exponents(dimensions, degree)
    return [
        (int(i), j, math.prod(map(math.comb, upper.tolist(), table[i].tolist())))
        for j, upper in enumerate(table)
        for i in np.flatnonzero((table <= upper).all(axis=1))
    ]


def substitute(weights: Floats, degree: int, centre: Floats, scale: Floats) -> Floats:
    """The weights in x of the polynomial with these weights in (x − centre)/scale."""
    if degree == 1:
        slopes = weights[1:] / scale
        return np.concatenate([[weights[0] - slopes @ centre], slopes])
    table = exponents(len(centre), degree)
    scaled: Floats = weights / np.prod(scale**table, axis=1)
    if not centre.any():
        return scaled
    lower, upper, factor = np.array(binomials(len(centre), degree), dtype=np.int64).T
    shifts = np.prod((-centre) ** (table[upper] - table[lower]), axis=1)
    return np.asarray(np.bincount(lower, factor * shifts * scaled[upper]), dtype=np.float64)


def subscript(count: int) -> str:
    return str(count).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def names(dimensions: int, degree: int) -> list[str]:
    """x, x², … for one variable and x₁, x₂, x₁², x₁x₂, … for more, without the constant."""
    raised = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
    variables = [f"x{subscript(k + 1)}" for k in range(dimensions)]
    return [
        "".join(
            variable + (str(power).translate(raised) if power > 1 else "")
            for variable, power in zip(
                ("x",) if dimensions == 1 else variables, powers, strict=False
            )
            if power
        )
        for powers in exponents(dimensions, degree)[1:].tolist()
    ]
