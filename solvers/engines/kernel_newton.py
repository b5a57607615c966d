"""Any smooth loss through the kernel alone, at λ > 0.

Newton's method runs on the coefficients c, towards λcᵢ = −loss′(yᵢ, fᵢ). With H the curvatures of
the losses, each step solves (K + λH⁻¹)Δc + Δb = H⁻¹(−loss′ − λc).
"""

import math

import numpy as np

from marginlab.solvers.arrays import EPS, Floats
from marginlab.solvers.engines.kernel_system import KernelSystem, State
from marginlab.solvers.engines.line_search import derivatives, search
from marginlab.solvers.problem import Dual, Problem

_MAX_STEPS = 200


def solve(problem: Problem) -> Dual:
    y, reg_lambda, system = problem.y, problem.reg_lambda, KernelSystem(problem)
    c, Kc, b = _start(problem, system)
    spread, previous = min(float(np.abs(y).max()), float(np.abs(y - b).max())), math.inf
    for count in range(_MAX_STEPS):
        problem.progress(count / (count + 4))
        slopes, curvature = derivatives(problem, Kc + b)
        curvature = np.maximum(curvature, np.maximum(1e-8 * reg_lambda * np.abs(c), 1e-30))
        unmet = slopes - reg_lambda * c
        error = math.sqrt(float(unmet @ (unmet / curvature)) / float(curvature.mean()))
        goal = system.goal(c, b, spread)
        if error <= goal or (error < 100 * math.sqrt(len(y)) * goal and error > 0.5 * previous):
            break
        accuracy = max(0.3 * goal / error, 0.03 * min(1.0, error / (spread or 1.0)))
        step = system.step(reg_lambda / curvature, unmet / curvature, c, accuracy)
        noise = reg_lambda * system.rounding(c, b) * float(np.linalg.norm(c))
        (c, Kc, b), gain = _advanced(problem, (c, Kc, b), step, noise)
        if gain <= 8 * EPS and error > 0.9 * previous:
            break
        previous = error
    return system.fit(c, b)


def _objective(problem: Problem, c: Floats, Kc: Floats, b: float) -> float:
    penalty = 0.5 * problem.reg_lambda * max(float(c @ Kc), 0.0)
    return penalty + float(problem.loss(problem.y, Kc + b).sum())


def _advanced(problem: Problem, state: State, step: State, noise: float) -> tuple[State, float]:
    def at(length: float) -> State:
        return state[0] + length * step[0], state[1] + length * step[1], state[2] + length * step[2]

    length, gain = search(lambda length: _objective(problem, *at(length)), noise)
    return at(length), gain


def _start(problem: Problem, system: KernelSystem) -> State:
    """The earlier fit, or one Newton step from its values, unless a constant is better."""
    y, zeros = problem.y, np.zeros(len(problem.y))
    starts = [(zeros, zeros, 0.0), (zeros, zeros, float(y.mean()) * problem.offset)]
    if system.earlier:
        starts.append(system.earlier)
    elif problem.start and (values := problem.start.values) is not None:
        slopes, curvature = derivatives(problem, values)
        curvature = np.maximum(curvature, 1e-30)
        diagonal, targets = problem.reg_lambda / curvature, values + slopes / curvature
        starts.append(system.step(diagonal, targets, zeros, 1e-4))
    return min(starts, key=lambda state: _objective(problem, *state))
