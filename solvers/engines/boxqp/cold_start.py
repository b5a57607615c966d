"""Where a fit with no earlier one begins. A guess only saves rounds of the working set."""

import math

import numpy as np

from marginlab.solvers.arrays import Floats, Progress
from marginlab.solvers.engines import huber_start
from marginlab.solvers.engines.boxqp import admm_start
from marginlab.solvers.engines.boxqp.program import BoxQP, KernelIterate
from marginlab.solvers.engines.boxqp.working_set import MAX_FREE, TooManyFree, optimise
from marginlab.solvers.kernels import Bump
from marginlab.solvers.numerics import lowrank
from marginlab.solvers.numerics.basis import Basis
from marginlab.solvers.numerics.gram import KernelGram
from marginlab.solvers.numerics.products import FEWEST_COLUMNS

_FEWEST = 120  # variables for which a guess repays its cost
_PROBE = 200  # points that tell a low rank from a high one
_FACTOR_ENTRIES = 20_000_000
_TILTED_SIZE = 0.3  # a guess at ρ, in units of one term of Kc
_PATCHES, _PATCH_SIZE = 8, 300
_NARROWEST_PATCH = 4  # in σ; in a smaller one the edge would decide the fit
_HOPELESS = 2 * MAX_FREE  # a forecast must be well past the limit to be believed


def on_features(qp: BoxQP, basis: Basis, progress: Progress) -> Floats | None:
    """None where a whole class is on its margin, as when w = 0."""
    if math.isinf(qp.limit):
        return np.zeros(len(qp.linear))
    few = len(basis.costs) + 16
    if qp.is_tilted:
        shares = _tilted(qp, basis.F[:, basis.first :], basis.costs[basis.first :], few, progress)
    else:
        l2_diagonal = basis.costs**2 / qp.limit
        shares = huber_start.minimise(basis.F, qp.hinges, l2_diagonal, few, progress)[1]
    is_crowded = np.count_nonzero((shares > 0) & (shares < 1)) > 4 * few
    return None if is_crowded else shares * (qp.lower + qp.upper)


def on_kernel(qp: BoxQP, gram: KernelGram, progress: Progress) -> KernelIterate:
    """From a low-rank factor of K if it has one, and else by ADMM."""
    n, c = len(gram.X), np.zeros(len(qp.linear))
    if len(c) < _FEWEST:
        return _corner(qp, gram)
    if n > _HOPELESS and estimate_free_count(qp, gram, progress) > _HOPELESS:
        raise TooManyFree
    # The error in f is about the remainder of K times the size of c.
    size = _TILTED_SIZE * qp.limit * gram.largest if qp.is_tilted else qp.size
    tolerance = min(max(0.1 * size / (qp.limit * gram.largest * n**0.5), 1e-13), 1e-3)
    is_whole = admm_start.first_chunk(gram, n) == n
    count = _PROBE if gram.X.shape[1] < FEWEST_COLUMNS else _PROBE // 3
    probe = np.linspace(0, n - 1, min(n, count)).astype(np.intp)
    if n <= count:
        gram.fill()
    L = lowrank.of_matrix(gram.block(probe), tolerance)
    if L.shape[1] < 0.8 * len(probe):
        if math.isinf(qp.limit):
            return KernelIterate(qp, gram, c)
        if n > count:
            cap = min(2 * _PROBE, _FACTOR_ENTRIES // len(qp.linear))
            L = lowrank.factor(gram.kernel, gram.X, cap, tolerance, progress)[0]
        return KernelIterate(qp, gram, _on_factor(qp, L, progress))
    if is_whole and n > count:
        gram.fill()
    iterate = _corner(qp, gram)
    admm_start.improve(iterate, progress)
    return iterate


def _corner(qp: BoxQP, gram: KernelGram) -> KernelIterate:
    """c = 0, unless the sums forbid it: then the corner that looks best from the middle."""
    iterate = KernelIterate(qp, gram, np.zeros(len(qp.linear)))
    if not qp.is_tilted:
        return iterate
    iterate.Kc = KernelIterate(qp, gram, qp.even()).Kc  # only to rank the variables by
    iterate.restore_sums()
    return KernelIterate(qp, gram, iterate.c)


def _tilted(qp: BoxQP, F: Floats, costs: Floats, few: int, progress: Progress) -> Floats:
    """The shares for K = ΦΦ' with Φ = F/costs, where each sum has an offset of its own."""
    z = qp.even() @ F / costs**2
    values = F @ z
    if not (size := float(np.ptp(values)) / 2 or float(np.abs(values).max())):
        return qp.even() / (qp.lower + qp.upper)
    ends = qp.lower + qp.upper
    full = qp.totals / (qp.membership @ ends)  # the share of each sum that ends up past its margin
    shares = np.where(qp.totals > 0, full, 1 - full)
    groups = (values[each.members] for each in qp.sums)
    offsets = [
        -np.sort(each)[int(p * (len(each) - 1))] for each, p in zip(groups, shares, strict=True)
    ]
    tilt = huber_start.Tilt(np.append(qp.totals / qp.limit, 0 * z), np.append(offsets, z), size / 8)
    l2_diagonal = np.append(np.zeros(len(offsets)), costs**2 / qp.limit)
    F = np.vstack([qp.membership, F.T]).T
    return huber_start.minimise(F, qp.hinges, l2_diagonal, few, progress, tilt)[1]


def _on_factor(qp: BoxQP, L: Floats, progress: Progress) -> Floats:
    few, l2_diagonal = L.shape[1] // 2 + 12, np.full(L.shape[1], 1 / qp.limit)
    if qp.is_tilted:
        shares = _tilted(qp, L, np.ones(L.shape[1]), few, progress)
    else:
        if qp.sums:
            L, l2_diagonal = np.vstack([np.ones(len(L)), L.T]).T, np.append(0.0, l2_diagonal)
        shares = huber_start.minimise(L, qp.hinges, l2_diagonal, few, progress)[1]
    # With a whole class on its margin, as at tiny C, round most of its shares to 0 or 1.
    for side in (qp.upper > 0, qp.lower < 0):
        partial = np.flatnonzero((shares > 0) & (shares < 1) & side)
        if len(partial) > 4 * few:
            shares[partial] = np.diff(np.round(np.cumsum(shares[partial])), prepend=0.0)
    return np.nan_to_num(shares) * (qp.lower + qp.upper)


def estimate_free_count(qp: BoxQP, gram: KernelGram, progress: Progress) -> float:
    """For a narrow kernel, from the inner halves of small patches that are fitted alone."""
    if not isinstance(kernel := gram.kernel, Bump):
        return 0.0
    X, shares = gram.X[qp.rows], []
    linear = qp.linear - (qp.linear.mean() if qp.sums else 0.0)
    if qp.is_tilted:  # the level that an even c reaches stands in for the unknown ρ
        even = qp.even()
        linear = np.sign(even) * abs(even @ KernelIterate(qp, gram, even).Kc) / np.abs(even).sum()

    def cancellable(share: float) -> None:
        progress(0.0)

    # Centres that are points make this a sample by share of the points, and not by area.
    for centre in X[np.linspace(0, len(X) - 1, _PATCHES).astype(int)]:
        distances = np.linalg.norm(X - centre, axis=1)
        near = np.argsort(distances)[:_PATCH_SIZE]
        if distances[near[-1]] < _NARROWEST_PATCH * kernel.sigma:
            shares.append(0.0)
            continue
        patch_gram = KernelGram(kernel, X[near], cancellable)
        patch = BoxQP(patch_gram, linear[near], qp.lower[near], qp.upper[near], ())
        optimise(iterate := on_kernel(patch, patch_gram, cancellable), _PATCH_SIZE, cancellable)
        is_free = (iterate.c > patch.lower) & (iterate.c < patch.upper)
        shares.append(float(is_free[: _PATCH_SIZE // 2].mean()))
    return float(np.median(shares)) * len(X)
