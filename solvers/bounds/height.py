"""H, a limit on |f| wherever the population has inputs. It limits every squared error."""

import numpy as np
from numpy.polynomial import Chebyshev

from marginlab.solvers.arrays import Floats
from marginlab.solvers.bounds.inputs import BoundInputs
from marginlab.solvers.kernels import Series
from marginlab.solvers.solution import Solution

SPOTS = 2001
_ROUNDING = 1 + 1e-9


def height(inputs: BoundInputs, seen: Floats) -> float:
    """From the population's box, or else a stated R. Failing those, the largest |f| yet seen."""
    solution = inputs.solution
    largest = float(np.abs(np.concatenate([inputs.values, seen])).max())
    if inputs.corners is not None and inputs.corners.shape[1] == 1:
        return max(largest, on_interval(solution, *inputs.corners[:, 0]))
    if inputs.corners is not None or inputs.settings.radius:
        return max(largest, solution.norm_w * inputs.radius + abs(inputs.b))
    return largest


def on_interval(solution: Solution, low: float, high: float) -> float:
    """A limit on |f| from `low` to `high`, for a fit with one input."""

    def f(x: Floats) -> Floats:
        return solution.decision(x[:, None])

    space = solution.space
    if isinstance(space.kernel, Series) and low < high:  # f peaks at an end or where f′ = 0
        slope = Chebyshev.interpolate(f, space.kernel.degree, (low, high)).deriv()
        if not np.isfinite(slope.coef).all():
            raise OverflowError
        turns = slope.trim(1e-14 * np.abs(slope.coef).max()).roots().real
        return _ROUNDING * float(np.abs(f(np.clip([low, high, *turns], low, high))).max())
    # Between two spots, |f(x) − f(z)| ≤ ‖w‖·‖φ(x) − φ(z)‖ = ‖w‖·√(2 − 2k(x, z)).
    spots, step = np.linspace(low, high, SPOTS, retstep=True)
    k = space.gram(np.array([[low]]), np.array([[low + step / 2]]))[0, 0]
    return float(np.abs(f(spots)).max() + solution.norm_w * np.sqrt(max(0.0, 2 - 2 * k)))
