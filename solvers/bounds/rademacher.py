"""The Rademacher complexity Rad = E sup (1/n) Σ sᵢg(zᵢ), for independent fair signs sᵢ.

    ‖w‖₂ ≤ 1:   (1/n) E √(s'Ks)   ≤   √(tr K)/n   ≤   R/√n
    ‖w‖₁ ≤ 1:   (1/n) E ‖X's‖∞    ≤   r₁          ≤   R∞ √(2 ln(2d)/n)

Bounds use the closed forms. The empirical value, on the left, is there to be looked at: it is
exact for a few points, and else found by seeded Monte Carlo.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from marginlab.solvers.arrays import Floats, Progress, subprogress, unwatched
from marginlab.solvers.bounds.inputs import BoundInputs

MOST_ENUMERATED = 16
MOST_DRAWS, FEWEST_DRAWS = 1000, 24
WORK = 1e9  # multiplications for one estimate
STEP = 1e8  # and between two reports of progress
FACTOR_ENTRIES, MOST_RANK = 8_000_000, 200


@dataclass(frozen=True)
class Chain:
    """empirical ≤ trace ≤ worst_case. The first is None until it has been estimated."""

    trace: float
    worst_case: float
    empirical: float | None = None
    standard_error: float = 0.0
    exact: bool = False

    def times(self, factor: float) -> "Chain":
        return Chain(
            factor * self.trace,
            factor * self.worst_case,
            None if self.empirical is None else factor * self.empirical,
            factor * self.standard_error,
            self.exact,
        )


@dataclass(frozen=True)
class SquaredClass:
    """The squared losses of all w with ‖w‖² ≤ c."""

    c: float
    constant: float  # an extra feature that carries the offset, or 0
    radius: float  # R, that feature included
    target_bound: float


def l2_forms(inputs: BoundInputs) -> Chain:
    """For the unit l2 ball."""
    root = math.sqrt(inputs.n)
    return Chain(
        math.sqrt(inputs.diagonal.mean()) / root, max(inputs.radius, inputs.sample_radius) / root
    )


def l1_forms(inputs: BoundInputs) -> Chain:
    """For the unit l1 ball, which needs explicit features."""
    assert inputs.feature_squares is not None
    corners = 2 * math.log(2 * len(inputs.feature_squares))
    trace = math.sqrt(
        min(corners * inputs.feature_squares.max(), inputs.feature_squares.sum()) / inputs.n
    )
    return Chain(trace, inputs.feature_limit * math.sqrt(corners / inputs.n))


@dataclass(frozen=True)
class Ball:
    norm: str  # ‖w‖ or ‖w‖₁
    radius: float
    chain: Chain


def ball_of(inputs: BoundInputs) -> Ball:
    """The smallest ball of the method's norm that holds the fit, or that of a larger fixed B."""
    fit, B = inputs.solution, inputs.settings.norm_bound or 0.0
    if fit.method.penalty == "l1" and fit.norm_w1 is not None:
        return Ball("‖w‖₁", max(B, fit.norm_w1), l1_forms(inputs).times(max(B, fit.norm_w1)))
    return Ball("‖w‖", max(B, fit.norm_w), l2_forms(inputs).times(max(B, fit.norm_w)))


def squared_forms(inputs: BoundInputs, losses: SquaredClass) -> tuple[Chain, Chain]:
    """Rad, and R̂ = E sup |(2/n) Σ sᵢg(zᵢ)|, which for this class is more than twice Rad."""
    length = np.sqrt(losses.c * (inputs.diagonal + losses.constant**2))  # the largest |f(xᵢ)|
    longest, target = math.sqrt(losses.c) * losses.radius, losses.target_bound
    trace = _rms(length**2) + 2 * _rms(inputs.y * length)
    worst = longest**2 + 2 * longest * target
    absolute = Chain(trace + _rms(inputs.y**2), worst + target**2)
    root = math.sqrt(inputs.n)
    return Chain(trace, worst).times(1 / root), absolute.times(2 / root)


def _rms(values: Floats) -> float:
    largest = float(np.abs(values).max()) or 1.0  # keeps the squares from overflowing
    return largest * math.sqrt(np.mean(np.square(values / largest)))


@dataclass(frozen=True, eq=False)
class GramFactor:
    """K = ZZ' + E, in bounded memory. E is left out when the kernel's rank is too high."""

    Z: Floats  # (n, rank)
    remainder: Floats  # the diagonal of E
    spread: float  # an estimate of ΣEᵢⱼ² off the diagonal, over (tr K)²

    def quadratic(self, s: Floats) -> Floats:
        """s'Ks for each row of signs, (count, n), with s'Es taken at its mean."""
        return np.asarray(np.square(s @ self.Z).sum(axis=1) + self.remainder.sum())


def signs(n: int, first: int, count: int) -> Floats:
    """Rows of fair signs, shape (count, n). Row k is the same however it is reached."""
    words = -(-n // 64)
    stream = np.random.PCG64(n)
    stream.advance(first * words)
    octets = stream.random_raw(count * words).astype("<u8").view(np.uint8)
    return np.unpackbits(octets.reshape(count, -1), axis=1, count=n) * 2.0 - 1.0


def gram_factor(inputs: BoundInputs, progress: Progress = unwatched) -> GramFactor:
    """The features if they are few, and else a pivoted Cholesky factor of K."""
    space, X = inputs.solution.space, inputs.solution.X
    n = len(X)
    rank = max(8, min(MOST_RANK, FACTOR_ENTRIES // n))
    if inputs.feature_squares is not None and len(inputs.feature_squares) <= min(rank, n):
        features = space.features(X)
        assert features is not None
        return GramFactor(features, np.zeros(n), 0.0)
    Z, remainder = space.factor(X, rank, progress=progress)
    if remainder.sum() <= 1e-9 * inputs.diagonal.sum():
        return GramFactor(Z, remainder, 0.0)
    some = np.random.default_rng(n).choice(n, min(n, 400), replace=False)
    left_out = (space.gram(X[some]) - Z[some] @ Z[some].T) / inputs.diagonal.mean()
    np.fill_diagonal(left_out, 0.0)
    return GramFactor(Z, remainder, float(np.mean(left_out**2)))


def l2_ball(
    inputs: BoundInputs, progress: Progress = unwatched, factor: GramFactor | None = None
) -> Chain:
    """(1/n) E √(s'Ks), for the unit ball."""
    forms, n = l2_forms(inputs), inputs.n
    if not 0 < forms.trace < math.inf:
        return replace(forms, empirical=forms.trace, exact=True)
    factor = factor or gram_factor(inputs, subprogress(progress, 0, 0.5))
    trace = inputs.diagonal.sum()

    def best_fit(s: Floats) -> Floats:
        # s'Ks has mean tr K, so the tangent subtracted here has mean 0. It removes most of the
        # variance, and keeps the estimate below the trace form.
        share = factor.quadratic(s) / trace
        return np.asarray(forms.trace * (np.sqrt(share) - (share - 1) / 2))

    draws = _over_signs(best_fit, n, factor.Z.size, subprogress(progress, 0.5, 1))
    chain = _averaged(forms, draws, n)
    # Taking s'Es at its mean overstates the result by about this much.
    bias = forms.trace * factor.spread / 4
    return replace(
        chain,
        empirical=min(float(draws.mean()) - bias, forms.trace),
        standard_error=math.hypot(chain.standard_error, bias),
    )


def l1_ball(inputs: BoundInputs, progress: Progress = unwatched) -> Chain:
    """(1/n) E ‖X's‖∞, for the unit ball."""
    features, n = inputs.solution.space.features(inputs.solution.X), inputs.n
    assert features is not None
    draws = _over_signs(lambda s: np.abs(s @ features).max(axis=1) / n, n, features.size, progress)
    return _averaged(l1_forms(inputs), draws, n)


def squared_class(
    inputs: BoundInputs, losses: SquaredClass, factor: GramFactor, progress: Progress
) -> tuple[Chain, Chain]:
    """Rad and R̂ of the squared losses. Each supremum is of a quadratic over a ball."""
    n, y = inputs.n, inputs.y
    Z = math.sqrt(losses.c) * np.column_stack([factor.Z, np.full(n, losses.constant)])
    # What the factor leaves out still correlates with the signs, as one direction of its own.
    omitted = losses.c * float(y**2 @ factor.remainder)

    def suprema(s: Floats) -> Floats:
        curvatures, axes = np.linalg.eigh(Z.T @ (s[:, :, None] * Z))
        h_squared = np.einsum("dj,djk->dk", (s * y) @ Z, axes) ** 2
        curvatures = np.column_stack([curvatures, np.zeros(len(s))])
        h_squared = np.column_stack([h_squared, np.full(len(s), omitted)])
        up, down = (
            _ball_maximum(side * curvatures, h_squared) + side * s @ y**2 for side in (1, -1)
        )
        return np.column_stack([(up + down) / (2 * n), 2 * np.maximum(up, down) / n])

    rank = Z.shape[1]
    cost = Z.size * (rank + 10) + 40 * rank**3 + 5000 * rank
    draws = _over_signs(suprema, n, cost, progress)
    plain, absolute = squared_forms(inputs, losses)
    return _averaged(plain, draws[:, 0], n), _averaged(absolute, draws[:, 1], n)


def _ball_maximum(curvatures: Floats, h_squared: Floats) -> Floats:
    """For each row, max of Σ aⱼvⱼ² + 2hⱼvⱼ over ‖v‖ ≤ 1, given a and h², by its convex dual."""
    top = np.maximum(curvatures.max(axis=1), 0.0)
    below = top[:, None] - curvatures

    def reciprocals(shift: Floats) -> Floats:
        distances = below + shift[:, None]
        return np.asarray(np.divide(1.0, distances, out=np.zeros_like(below), where=h_squared > 0))

    low, shift = np.zeros(len(top)), np.sqrt(h_squared.sum(axis=1))
    for _ in range(40):  # bisection on the dual's slope
        middle = (low + shift) / 2
        rising = (h_squared * reciprocals(middle) ** 2).sum(axis=1) <= 1
        low, shift = np.where(rising, low, middle), np.where(rising, middle, shift)
    return np.asarray(top + shift + (h_squared * reciprocals(shift)).sum(axis=1))


def _over_signs(
    function: Callable[[Floats], Floats], n: int, cost: int, progress: Progress
) -> Floats:
    """An even function of the signs at all of them, or at as many draws as the work allows."""
    cost += 30 * n
    enumerated = n <= MOST_ENUMERATED
    total = 2 ** (n - 1) if enumerated else int(np.clip(WORK // cost, FEWEST_DRAWS, MOST_DRAWS))
    block = max(1, int(STEP // cost))
    results = []
    for first in range(0, total, block):
        progress(first / total)
        count = min(block, total - first)
        if enumerated:
            bits = np.arange(first, first + count)[:, None] >> np.arange(n) & 1
            results.append(function(1.0 - 2.0 * bits))
        else:
            results.append(function(signs(n, first, count)))
    return np.concatenate(results)


def _averaged(forms: Chain, draws: Floats, n: int) -> Chain:
    exact = n <= MOST_ENUMERATED
    error = 0.0 if exact else float(draws.std(ddof=1)) / math.sqrt(len(draws))
    # The true value is below the trace form, so this can only bring the estimate nearer.
    empirical = min(float(draws.mean()), forms.trace)
    return replace(forms, empirical=empirical, standard_error=error, exact=exact)
