"""Seeded distributions to draw points from.

Every field of a spec enters the random stream's key, so two specs that differ at all give
independent samples. Nothing learnt from one sample says anything about the luck of another.
"""

import hashlib
from functools import lru_cache
from numbers import Integral

import numpy as np

from marginlab.box import Box
from marginlab.dataset import Dataset
from marginlab.document import SampleSpec
from marginlab.populations import distributions
from marginlab.populations.distributions import Curve, Drawing, Pattern, Population
from marginlab.populations.streams import uniforms
from marginlab.solvers.parameters import Parameter, ladder

_NOISES = (*(k / 100 for k in range(31)), 0.35, 0.4, 0.45, 0.5)
_SIZES = tuple(int(size) for size in ladder(2, 100_000) if size.is_integer())

# fmt: off
NOISE = Parameter("noise", "noise", "Spread of the points", _NOISES, allows_zero=True, maximum=1)
SIZE = Parameter("n", "n", "Number of points to draw", _SIZES,
                 integer=True, maximum=1_000_000, word="points")
TEST_SIZE = Parameter("test_size", "m", "Number of test points", (0, *_SIZES[_SIZES.index(10):]),
                      allows_zero=True, integer=True, maximum=1_000_000, word="test")
# fmt: on


DRAWING = Drawing("drawing", "My drawing", "The drawn points, each blurred", 0.06)

# fmt: off
POPULATIONS = {each.name: each for each in (
    Pattern("blobs", "Separable blobs", "Two clouds that a line always separates", 0.2,
            distributions.blobs, distributions.BLOB_RADIUS),
    Pattern("overlapping-blobs", "Overlapping blobs", "Two clouds that run into each other", 0.25,
            distributions.close_blobs),
    Pattern("moons", "Moons", "Two interlocking arcs", 0.06, distributions.moons),
    Pattern("rings", "Rings", "One ring inside another", 0.07, distributions.rings),
    Pattern("xor", "XOR", "Four clouds, with opposite corners alike", 0.18, distributions.xor),
    Pattern("spirals", "Spirals", "Two arms that wind round each other", 0.03,
            distributions.spirals),
    Pattern("checkerboard", "Checkerboard", "Four squares by four", 0.02,
            distributions.checkerboard),
    Pattern("unbalanced", "Unbalanced classes", "Two clouds, with 15% of the points in one", 0.22,
            distributions.unbalanced),
    Pattern("three-blobs", "Three blobs", "Three classes, in clouds that run into each other", 0.22,
            distributions.three_blobs, classes=3),
    Pattern("pinwheel", "Pinwheel", "Five classes, in curved arms", 0.06,
            distributions.pinwheel, classes=5),
    Curve("line", "Line", "y rises steadily with x", 0.1, lambda x: x),
    Curve("sine", "Sine", "One period of a wave", 0.1, lambda x: np.sin(np.pi * x)),
    Curve("step", "Step", "y jumps at x = 0", 0.1, lambda x: np.where(x < 0, -1.0, 1.0)),
    DRAWING,
)}
# fmt: on


def population(name: str) -> Population:
    if name not in POPULATIONS:
        built_in = ", ".join(each for each in POPULATIONS if each != DRAWING.name)
        raise ValueError(f"There is no population called {name!r}. Choose from {built_in}.")
    return POPULATIONS[name]


def check(spec: SampleSpec) -> None:
    """Raise a ValueError that names the cause if nothing can be drawn from the spec."""
    NOISE.checked(spec.noise)
    SIZE.checked(spec.size)
    TEST_SIZE.checked(spec.test_size)
    if not isinstance(spec.seed, Integral) or spec.seed < 0:
        raise ValueError(f"seed must be a whole number of 0 or more, not {spec.seed!r}")
    box(spec)


def box(spec: SampleSpec) -> Box:
    """The fixed box that holds every possible draw."""
    return population(spec.population).box(spec)


def class_count(spec: SampleSpec) -> int:
    found = population(spec.population)
    return found.classes if isinstance(found, Pattern) else 2


def identity(spec: SampleSpec) -> str:
    """Equal for two specs exactly when they give the same sample."""
    return f"{distribution(spec)} {int(spec.size)} {int(spec.test_size)} {int(spec.seed)}"


def sample(spec: SampleSpec) -> Dataset:
    check(spec)
    return _drawn_once(spec, int(spec.size), "sample")


def held_out(spec: SampleSpec) -> Dataset:
    """The test points that come with the sample."""
    return _drawn_once(spec, int(spec.test_size), "test")


def fresh(spec: SampleSpec, size: int, purpose: str) -> Dataset:
    """Points independent of every sample, and of those drawn for any other purpose."""
    return _draw(spec, size, f"fresh {purpose} {distribution(spec)}")


@lru_cache(maxsize=2)  # every frame of a drag asks whether the points are still the sample
def _drawn_once(spec: SampleSpec, size: int, role: str) -> Dataset:
    return _draw(spec, size, f"{role} {identity(spec)}")


def _draw(spec: SampleSpec, size: int, key: str) -> Dataset:
    return population(spec.population).points(spec, uniforms(key, size, 4))


def distribution(spec: SampleSpec) -> str:
    """Equal for two specs exactly when they draw from the same distribution."""
    key = f"{spec.population} {abs(float(spec.noise))!r}"
    if spec.population != DRAWING.name or spec.drawing is None:
        return key
    # Adding 0 turns −0 into 0, which a file may not tell apart.
    arrays = (spec.drawing.values, spec.drawing.signs)
    content = b"".join((each + 0.0).astype("<f8").tobytes() for each in arrays)
    return f"{key} {hashlib.sha256(content).hexdigest()}"
