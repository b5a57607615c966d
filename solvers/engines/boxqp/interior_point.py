"""Which variables of a large box-constrained quadratic end on their limits.

quadprog settles limits one at a time, which is slow when hundreds change at once. Mehrotra's
interior-point method takes a dozen factorisations however many do.
"""

import numpy as np

from marginlab.solvers.arrays import Mask, Progress
from marginlab.solvers.engines.boxqp.step import Subproblem
from marginlab.solvers.numerics import linalg

_SIDES = np.array([[1.0], [-1.0]])  # rows: the lower limits, then the upper ones
_MAX_STEPS = 40


def at_limits(sub: Subproblem, progress: Progress) -> Mask:
    """One row for the lower limits and one for the upper."""
    H, linear, E, limits = sub.H, sub.linear, sub.membership, np.stack([sub.lower, sub.upper])
    reach = 1e3 * max(1.0, float(np.abs(limits[np.isfinite(limits)]).max()))
    limits = np.clip(limits, -reach, reach)
    inset = np.minimum(0.5 * (limits[1] - limits[0]), max(1.0, np.median(np.abs(limits).min(0))))
    step, offset = np.clip(0.0, limits[0] + inset, limits[1] - inset), np.zeros(len(E))
    room = _SIDES * (step - limits)
    multipliers = float(np.mean(inset * (np.abs(linear - H @ step) + 1e-3))) / room
    verdict, first = np.zeros(room.shape, dtype=bool), float(np.mean(room * multipliers))
    for _ in range(_MAX_STEPS):
        progress(0.0)
        barrier = (multipliers / room).sum(axis=0)
        factor = linalg.cholesky(linalg.add_to_diagonal(H.copy(), barrier), progress)
        if factor is None:
            break
        levels, unmet = linalg.solve(factor, E.T) if len(E) else E.T, linear - H @ step - offset @ E
        aim = np.zeros(room.shape)
        for is_corrector in (False, True):
            move = linalg.solve(factor, unmet + (_SIDES * aim / room).sum(axis=0))
            lift = np.linalg.solve(E @ levels, E @ (move + step) - sub.totals)
            move -= levels @ lift
            opened = _SIDES * move
            change = (aim - multipliers * opened) / room - multipliers
            length = 1.0 / max(
                1.0, float(-(opened / room).min()), float(-(change / multipliers).min())
            )
            if not is_corrector:
                now = float(np.mean(room * multipliers))
                then = float(np.mean((room + length * opened) * (multipliers + length * change)))
                aim = now * (then / now) ** 3 - opened * change
        # Of a limit's room and its multiplier, the one that is falling faster is bound for zero.
        earlier, verdict = verdict, opened / room < change / multipliers
        is_steady = np.count_nonzero(earlier != verdict) <= 4 + len(step) // 40
        if (
            is_steady
            and now < 1e-4 * first
            and np.abs(change / multipliers - opened / room).mean() > 0.6
        ):
            break
        length *= 0.995
        step, offset = step + length * move, offset + length * lift
        room, multipliers = room + length * opened, multipliers + length * change
    verdict[1] &= ~verdict[0]
    return verdict
