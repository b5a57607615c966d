"""Sums Σ cᵢk(z, xᵢ) over many points in the plane, exact to rounding, without the Gram matrix.

Costs are counted in evaluations of the kernel. They only choose between equal answers.
"""

import math
from functools import cached_property
from typing import Protocol

import numpy as np

from marginlab.solvers.arrays import Floats, Indices, exp_or_zero

_FLOPS_PER_VALUE = 300.0
_READS_PER_VALUE = 24.0
_MAX_ENTRIES = 32_000_000
_CALL = 3_000.0  # the overhead of a handful of array operations


class FastSum(Protocol):
    """Creating one does no work, so that its costs can be asked first."""

    setup_cost: float  # infinite where it cannot be used
    cost: float  # of each product after the first
    cost_elsewhere: float  # for each other point that a sum is wanted at

    def times(self, c: Floats) -> Floats:
        """Kc."""

    def at(self, c: Floats, Z: Floats) -> Floats:
        """The sums at other points."""


class GaussianNodes:
    """A Gaussian is the integral of a product of two narrower ones, one for each of its points.

    The trapezoid rule gives that integral to rounding with under three nodes in each σ, so
    K = GG', where G is separable over the axes and has a width that does not depend on n.
    """

    _NODES_PER_SIGMA = 2.76  # the rule's relative error is 2·exp(−(2.76π)²/2) < 1e-16
    _REACH = 6.1  # in σ from a point to the last node it needs, as exp(−6.1²) < 1e-16
    _TILE = 250  # the fewest points, and
    _TILE_NODES = 14  # the fewest nodes across, worth a tile of their own

    def __init__(self, sigma: float, X: Floats) -> None:
        self._sigma, self._X = sigma, X
        self.setup_cost = self.cost = self.cost_elsewhere = math.inf
        if X.shape[1] > 2:
            return
        # A step with few bits puts every node on an exact number, however far from the origin.
        mantissa, exponent = math.frexp(sigma / self._NODES_PER_SIGMA)
        self._step = math.ldexp(math.floor(16 * mantissa), exponent - 4)
        if not np.abs(X).max() + 7 * sigma < 2.0**47 * self._step:
            return
        self._nodes = [self._near(column) for column in X.T] + [range(1)] * (2 - X.shape[1])
        counts = np.array([len(nodes) for nodes in self._nodes], dtype=np.float64)
        margins = np.minimum(counts, 2 * self._REACH * sigma / self._step)
        cuts = np.maximum((counts - margins) / self._TILE_NODES, 1.0)
        share = min(1.0, len(X) / self._TILE / cuts.prod()) ** (1 / X.shape[1])
        self._cuts = np.maximum(share * cuts, 1.0).astype(np.intp)
        widths = margins + (counts - margins) / self._cuts
        if max(widths.sum() * len(X), 8 * counts.prod()) < _MAX_ENTRIES:
            calls = float(self._cuts.prod()) * _CALL
            self.cost = len(X) * _point_cost(widths) + calls
            self.setup_cost = 0.8 * len(X) * float(widths.sum()) + 2 * calls
            self.cost_elsewhere = 0.8 * float(counts.sum()) + 0.5 * _point_cost(counts)

    def times(self, c: Floats) -> Floats:
        table, values = self._spread(c), np.empty(len(c))
        for points, window, across, up in self._tiles:
            values[points] = np.einsum("ij,ij->i", across @ table[window], up)
        return values

    def at(self, c: Floats, Z: Floats) -> Floats:
        table, values = self._spread(c), np.empty(len(Z))
        step = max(1, 100_000 // sum(table.shape))
        for first in range(0, len(Z), step):
            across, up = self._bumps(Z[first : first + step], self._nodes)
            values[first : first + step] = np.einsum("ij,ij->i", across @ table, up)
        return values

    def on_lattice(self, c: Floats, xs: Floats, ys: Floats) -> Floats:
        across, up = self._along(xs, self._nodes[0]), self._along(ys, self._nodes[1])
        return up @ self._spread(c).T @ across.T

    @cached_property
    def _tiles(self) -> list[tuple[Indices, tuple[slice, ...], Floats, Floats]]:
        """Groups of neighbouring points, each with the nodes that it reaches and its bumps."""
        X, tiles = self._X, []
        for strip in np.array_split(np.argsort(X[:, 0]), min(self._cuts[0], len(X))):
            upwards = strip[np.argsort(X[strip, -1])]
            # Small tiles also stay in the processor's cache.
            count = min(max(self._cuts[1], len(strip) // (2 * self._TILE)), len(strip))
            for points in np.array_split(upwards, count):
                nodes = [*map(self._near, X[points].T), range(1)][:2]
                window = tuple(
                    slice(part.start - whole.start, part.stop - whole.start)
                    for part, whole in zip(nodes, self._nodes, strict=True)
                )
                tiles.append((points, window, *self._bumps(X[points], nodes)))
        return tiles

    def _near(self, positions: Floats) -> range:
        reach = self._REACH * self._sigma
        low, high = positions.min() - reach, positions.max() + reach
        return range(math.ceil(low / self._step), math.floor(high / self._step) + 1)

    def _bumps(self, Z: Floats, nodes: list[range]) -> tuple[Floats, Floats]:
        up = self._along(Z[:, 1], nodes[1]) if Z.shape[1] == 2 else np.ones((len(Z), 1))
        return self._along(Z[:, 0], nodes[0]), up

    def _along(self, positions: Floats, nodes: range) -> Floats:
        bumps = positions[:, None] - np.arange(nodes.start, nodes.stop) * self._step
        np.square(bumps, out=bumps)
        bumps *= -1.0 / self._sigma / self._sigma
        return exp_or_zero(bumps, -150.0)

    def _spread(self, c: Floats) -> Floats:
        table = np.zeros([len(nodes) for nodes in self._nodes])
        c = c * (self._step / self._sigma * math.sqrt(2 / math.pi)) ** self._X.shape[1]
        for points, window, across, up in self._tiles:
            amounts = c[points]
            used = np.flatnonzero(amounts) if not amounts.all() else slice(None)
            table[window] += across[used].T @ (up[used] * amounts[used, None])
        return table


def _point_cost(widths: Floats) -> float:
    return float(4 * widths.prod() / _FLOPS_PER_VALUE + 3 * widths.sum() / _READS_PER_VALUE)


class LaplaceStrips:
    """exp(−|x − z|) is a product of three factors when two strip edges lie between x and z.

    Each axis is cut into strips of equally many points. Pairs that share a strip are summed
    directly, and all others through one table on the strips' edges.
    """

    def __init__(self, sigma: float, X: Floats) -> None:
        n = len(X)
        self._sigma, self._X = sigma, X
        self._size = max(4, round(0.8 * math.sqrt(n)))
        self._count = -(-n // self._size)
        entries = 2 * n * self._size
        self.setup_cost = self.cost = self.cost_elsewhere = math.inf
        if X.shape[1] <= 2 and entries < 0.7 * _MAX_ENTRIES:
            self.setup_cost = 1.3 * entries + 40 * n + 15 * _CALL
            table = 16 * self._count**3 / _FLOPS_PER_VALUE
            self.cost = 2 * entries / _READS_PER_VALUE + table + 12 * n + 3 * _CALL
            self.cost_elsewhere = 2.5 * (self.setup_cost + self.cost) / n + 100

    def times(self, c: Floats) -> Floats:
        across, up = self._axes
        cells, shares = self._corners
        edges = 2 * self._count
        sent = np.asarray(np.bincount(cells.ravel(), (shares * c).ravel(), edges**2), np.float64)
        table = across.carry(up.carry(sent.reshape(edges, edges).T).T)
        values: Floats = np.einsum("ij,ij->j", table.ravel()[cells], shares)
        for axis, near in zip(self._axes, self._near, strict=True):
            padded = c[axis.members]
            padded.ravel()[len(c) :] = 0.0
            values[axis.order] += (near @ padded[:, :, None]).ravel()[: len(c)]
        return values

    def at(self, c: Floats, Z: Floats) -> Floats:
        step = max(len(c), 1_000) if len(c) < 20_000 else 10_000
        values = np.empty(len(Z))
        for first in range(0, len(Z), step):
            part = Z[first : first + step]
            joined = LaplaceStrips(self._sigma, np.vstack([self._X, part]))
            values[first : first + step] = joined.times(np.append(c, np.zeros(len(part))))[len(c) :]
        return values

    @cached_property
    def _axes(self) -> tuple["_Strips", "_Strips"]:
        across = self._X[:, 0]
        up = self._X[:, 1] if self._X.shape[1] == 2 else np.zeros(len(across))
        return _Strips(across, self._size, self._sigma), _Strips(up, self._size, self._sigma)

    @cached_property
    def _corners(self) -> tuple[Indices, Floats]:
        """For each point, the four corners of its cell and its share in each."""
        across, up = self._axes
        cells = across.edges[:, None] * (2 * self._count) + up.edges
        return cells.reshape(4, -1), (across.shares[:, None] * up.shares).reshape(4, -1)

    @cached_property
    def _near(self) -> tuple[Floats, Floats]:
        across, up = self._axes
        blocks = np.empty((2, self._count, self._size, self._size))
        step = max(1, 30_000 // self._size**2)
        for first in range(0, self._count, step):
            strips = slice(first, first + step)
            blocks[0, strips] = self._within(across.members[strips])
            column = across.edges[0][up.members[strips]]  # these pairs are in the first blocks
            blocks[1, strips] = self._within(up.members[strips])
            blocks[1, strips] *= column[:, :, None] != column[:, None, :]
        return blocks[0], blocks[1]

    def _within(self, members: Indices) -> Floats:
        distances = np.zeros((*members.shape, self._size))
        for column in self._X.T:
            positions = column[members]
            part = positions[:, :, None] - positions[:, None, :]
            distances += np.abs(part, out=part)
        distances *= -1.0 / self._sigma
        return exp_or_zero(distances)


class _Strips:
    """One axis. The lower edges of the strips are numbered first, then the upper ones."""

    def __init__(self, positions: Floats, size: int, sigma: float) -> None:
        n = len(positions)
        count = -(-n // size)
        self.order = np.argsort(positions)
        self.members = np.append(self.order, [self.order[-1]] * (count * size - n)).astype(np.intp)
        self.members = self.members.reshape(count, size)
        strip = np.empty(n, dtype=np.intp)
        strip[self.order] = np.arange(n) // size
        lower, upper = positions[self.members[:, 0]], positions[self.members[:, -1]]
        self.edges = np.stack([strip, strip + count])
        offsets = np.stack([lower[strip] - positions, positions - upper[strip]])
        self.shares = exp_or_zero(offsets / sigma, -100.0)
        self._between = np.tril(exp_or_zero(np.abs(upper - lower[:, None]) / -sigma, -100.0), -1)

    def carry(self, table: Floats) -> Floats:
        """Rows that leave by each edge, as they arrive at the facing edges of other strips."""
        count, arrived = len(self._between), np.empty(table.shape)
        np.matmul(self._between, table[count:], out=arrived[:count])
        np.matmul(self._between.T, table[:count], out=arrived[count:])
        return arrived
