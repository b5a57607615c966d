"""What a user can fix about the bounds."""

from dataclasses import dataclass

from marginlab.solvers.parameters import Parameter, ladder

# fmt: off
DELTA = Parameter("delta", "δ", "The chance that a bound is allowed to fail",
                  (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5),
                  maximum=0.999, word="risk")
RADIUS = Parameter("radius", "R", "A limit on √k(x, x) over the population", word="radius")
TARGET_BOUND = Parameter("target_bound", "R_y", "A limit on |y| over the population", word="range")
THETA = Parameter("theta", "θ", "The margin, fixed in advance: of y·f with B, else of y·f/‖w‖",
                  ladder(0.001, 2), unit="input", word="margin")
NORM_BOUND = Parameter("norm_bound", "B", "A limit on ‖w‖, fixed in advance",
                       ladder(1e-3, 1e4), word="norm")
# fmt: on

# One for each number of BoundSettings, under the same name.
SETTINGS = {each.name: each for each in (DELTA, RADIUS, TARGET_BOUND, THETA, NORM_BOUND)}


@dataclass(frozen=True)
class BoundSettings:
    """None leaves a value to the population, to a grid that is paid for, or to the sample."""

    delta: float = 0.05
    radius: float | None = None
    target_bound: float | None = None
    theta: float | None = None
    norm_bound: float | None = None
    textbook: bool = False  # the whole δ goes to the settings fixed in advance, and none to tuning
