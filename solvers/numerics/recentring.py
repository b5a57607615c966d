"""The monomials of x rewritten about a centre, and rotated so that the penalty stays diagonal.

The rotation cancels as many digits as the centre's powers have, so it is computed in decimal
arithmetic with enough of them. It depends only on a coarse frame, and is reused while dragging.
"""

import math
from decimal import Context, Decimal, localcontext
from functools import lru_cache

import numpy as np

from marginlab.solvers import monomials
from marginlab.solvers.arrays import Floats
from marginlab.solvers.numerics.exact import Decimals


def frame(low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """A round centre and scale near those of a box."""
    half = 0.5 * (high - low)
    # An axis with no spread gets a tiny scale, so that its monomials are taken last.
    half = np.where(half > 0, half, 2.0**-20 * half[half > 0].min())
    grain = 2.0 ** (np.floor(np.log2(half)) - 1)
    centre = np.where(high > low, np.round((low + half) / grain) * grain, low)
    return centre, np.ceil(half / grain) * grain


@lru_cache(maxsize=32)
def rotate(
    centre: tuple[float, ...],
    scale: tuple[float, ...],
    degree: int,
    weights: tuple[float, ...],
    offset: bool,
) -> tuple[Floats, Floats, Floats]:
    """Features as columns of weights on the centred monomials, their costs, and the rotation."""
    first = int(offset)
    used = [j for j, weight in enumerate(weights) if weight > 0 and j >= first]
    spans = [abs(math.log10(abs(value))) for value in (*centre, *scale) if value]
    with localcontext(Context(prec=30 + math.ceil(2 * degree * max(spans)) + degree)):
        expanded = _expanded(centre, scale, degree, weights)[first:, used]
        triangle, lengths, rotation = _orthogonalise(expanded)
    mixing = np.zeros((len(weights), first + len(used)))
    mixing[0, 0] = first
    mixing[first:, first:] = triangle
    return mixing, np.append(np.zeros(first), 1.0 / lengths), rotation


def _expanded(
    centre: tuple[float, ...], scale: tuple[float, ...], degree: int, weights: tuple[float, ...]
) -> Decimals:
    """Column j holds √weightⱼ·x^αⱼ as weights on the monomials of (x − centre)/scale."""
    table = [tuple(row) for row in monomials.exponents(len(centre), degree).tolist()]

    def powers(bases: tuple[float, ...]) -> dict[tuple[int, ...], Decimal]:
        return {
            row: math.prod(
                (Decimal(base) ** power for base, power in zip(bases, row, strict=True) if power),
                start=Decimal(1),
            )
            for row in table
        }

    of_centre, of_scale = powers(centre), powers(scale)
    roots = [Decimal(weight).sqrt() for weight in weights]
    matrix = np.full((len(table), len(table)), Decimal(0), dtype=object)
    for i, j, factor in monomials.binomials(len(centre), degree):
        rest = tuple(upper - lower for upper, lower in zip(table[j], table[i], strict=True))
        matrix[i, j] = factor * of_centre[rest] * of_scale[table[i]] * roots[j]
    return matrix


def _orthogonalise(rows: Decimals) -> tuple[Floats, Floats, Floats]:
    """rows = B·diag(lengths)·Q', with Q orthogonal and |B| ≤ 1: Gram–Schmidt, longest row first."""
    count, width = rows.shape
    triangle, lengths, rotation = np.zeros((count, width)), np.zeros(width), np.zeros((width,) * 2)
    left = np.arange(count)
    for step in range(width):
        squares = (rows * rows).sum(axis=1)
        longest = int(squares.argmax())
        pivot, length = rows[longest], squares[longest].sqrt()
        shares = rows @ pivot / squares[longest]
        triangle[left, step], lengths[step], rotation[:, step] = shares, length, pivot / length
        others = np.arange(len(left)) != longest
        rows, left = rows[others] - np.outer(shares[others], pivot), left[others]
    return triangle, lengths, rotation
