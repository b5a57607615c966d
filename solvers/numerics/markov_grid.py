"""An approximate inverse of K + D for the Laplacian kernel, which has no good factor of low rank.

Along one axis exp(−|x − z|/σ) is the covariance of a Markov process. So its matrix on sorted nodes
has a tridiagonal inverse, and the value at a point is predicted from the two nodes beside it. In
the plane the kernel is a product of two such. With P the inverse on a grid of nodes and W the
predictions, K ≈ WP⁻¹W' + diag(rest). With S = (D + rest)⁻¹, Woodbury's identity gives

    (K + D)⁻¹ ≈ S − SW(P + W'SW)⁻¹W'S,

where P + W'SW is a band matrix. That affords thousands of nodes.
"""

import math
from typing import Any, NamedTuple

import numpy as np
import scipy

from marginlab.solvers.arrays import Floats, Indices, Progress

_CLOSEST = 1e-4  # nodes, in σ. P grows as they near each other, and would lose its digits
_DRIFT = 1.3  # the factor by which an entry of S may be out of date
_MOST_NODES = 160  # along an axis of the plane
_MOST_MOVED = 4  # points. Each that it has in the wrong place costs an iteration or two


class MarkovGrid:
    def __init__(self, sigma: float, X: Floats) -> None:
        count = min(round(0.9 * math.sqrt(len(X))), _MOST_NODES) if X.shape[1] == 2 else len(X)
        axes = [_axis(column / sigma, count) for column in (X - X.min(axis=0)).T]
        self.rest = np.maximum(1.0 - np.prod([axis.explained for axis in axes], axis=0), 0.0)
        self._prior, nodes, weights, _ = axes[0]
        for axis in axes[1:]:
            self._prior = scipy.sparse.kron(self._prior, axis.precision, format="csr")
            nodes = nodes[:, :, None] * axis.precision.shape[0] + axis.nodes[:, None]
            weights = weights[:, :, None] * axis.weights[:, None]
        starts = np.arange(len(X) + 1) * 2 ** len(axes)
        shape = len(X), self._prior.shape[0]
        self._W = scipy.sparse.csr_array((weights.ravel(), nodes.ravel(), starts), shape)
        self._onto_nodes = self._W.T.tocsr()
        self._S = np.zeros(len(X))
        self._factor = np.empty((0, 0))
        self._moved: set[int] = set()
        self.size = shape[1] * count ** (len(axes) - 1)  # of the band
        self.rank = 6 * count  # of a low-rank factor that would do about as well

    def __call__(self, right: Floats) -> Floats:
        S, W = self._S, self._W
        at_nodes = scipy.linalg.lapack.dpbtrs(
            self._factor, self._onto_nodes @ (S * right), lower=1
        )[0]
        solved: Floats = S * (right - W @ at_nodes)
        return solved

    def adapt(self, diagonal: Floats, progress: Progress) -> None:
        """Make it the inverse for this D."""
        wanted = 1.0 / (diagonal + self.rest)
        if not ((wanted > _DRIFT * self._S) | (_DRIFT * wanted < self._S)).any():
            return
        progress(0.0)
        lower = scipy.sparse.tril(self._prior + self._onto_nodes @ (self._W * wanted[:, None]))
        band = np.zeros(((lower.row - lower.col).max() + 1, lower.shape[0]), order="F")
        band[lower.row - lower.col, lower.col] = lower.data
        self._factor, failed = scipy.linalg.lapack.dpbtrf(band, lower=1, overwrite_ab=1)
        if failed:
            raise np.linalg.LinAlgError("the grid's matrix is not definite")
        self._S = wanted

    def follow(self, which: Indices, to: Floats) -> bool:
        """Whether it is still of use, now that these points have moved."""
        self._moved.update(which.tolist())
        return len(self._moved) <= _MOST_MOVED


class _Axis(NamedTuple):
    precision: "scipy.sparse.csr_array"  # the inverse of the kernel's matrix on the nodes
    nodes: Indices  # (n, 2): those on either side of each point
    weights: Floats  # (n, 2): which predict the point from them
    explained: Floats  # the share of its variance that they account for


def _axis(positions: Floats, count: int) -> _Axis:
    """The positions are in σ, from 0."""
    places = _places(positions, count)
    positions = np.minimum(positions, places[-1])
    below = np.clip(np.searchsorted(places, positions, "right") - 1, 0, len(places) - 2)
    nodes = np.column_stack([below, below + 1])
    distances, gaps = np.abs(positions[:, None] - places[nodes]), np.diff(places)
    rho, fresh = np.exp(-gaps), -np.expm1(-2 * gaps)  # the correlation across a gap, and 1 − ρ²
    correlations = np.exp(-distances)
    weights = correlations * -np.expm1(-2 * distances[:, ::-1]) / fresh[below, None]
    diagonal = 1 + np.convolve(rho**2 / fresh, [1, 1])
    beside = -rho / fresh
    diagonals: Any = [beside, diagonal, beside]
    precision = scipy.sparse.diags_array(diagonals, offsets=[-1, 0, 1], format="csr")
    return _Axis(precision, nodes, weights, (weights * correlations).sum(axis=1))


def _places(positions: Floats, count: int) -> Floats:
    """What a gap misses grows with its width and its points, so their product is made even."""
    places = np.unique(positions)
    if len(places) > count:
        quantiles = np.sort(positions)[np.linspace(0, len(positions) - 1, count).astype(np.intp)]
        running = np.append(0.0, np.cumsum(np.sqrt(np.minimum(np.diff(quantiles), 1.0))))
        places = np.interp(np.linspace(0, running[-1], count), running, quantiles)
    places = places[np.unique(places // _CLOSEST, return_index=True)[1]]
    places = places[np.diff(places, prepend=-1.0) > _CLOSEST / 2]
    return places if len(places) > 1 else np.array([0.0, _CLOSEST])
