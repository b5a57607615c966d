"""Ten classes can be told apart by colour, also without full colour vision, and by shape alone."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from pyqtgraph.graphicsItems.ScatterPlotItem import renderSymbol

from marginlab.dataset import Dataset
from marginlab.document import Document
from marginlab.gui.canvas.point_symbols import class_name, point_markers, shape_of
from marginlab.gui.figure.marks import Symbol
from marginlab.gui.figure.symbols import scatter_style
from marginlab.gui.theme import DARK, LIGHT
from marginlab.regions import MOST_CLASSES
from support.driver import rgb

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
VISIONS = {
    "normal": np.eye(3),
    "protanopia": [(0.1523, 1.0526, -0.2049), (0.1145, 0.7863, 0.0992), (-0.0039, -0.0481, 1.052)],
    "deuteranopia": [(0.3673, 0.8606, -0.228), (0.2801, 0.6725, 0.0474), (-0.0118, 0.0429, 0.9689)],
    "tritanopia": [(1.2555, -0.0767, -0.1788), (-0.0784, 0.9308, 0.1476), (0.0047, 0.6914, 0.3039)],
}
# Ottosson's OKLab, in which a step of about 0.02 can just be seen.
CONES = [(0.4122, 0.5363, 0.0514), (0.2119, 0.6807, 0.1074), (0.0883, 0.2817, 0.63)]
OKLAB = [(0.2105, 0.7936, -0.0041), (1.978, -2.4286, 0.4506), (0.0259, 0.7828, -0.8087)]


def as_seen(colour, vision):
    coded = rgb(colour) / 255
    linear = np.where(coded <= 0.04045, coded / 12.92, ((coded + 0.055) / 1.055) ** 2.4)
    return OKLAB @ np.cbrt(CONES @ np.clip(VISIONS[vision] @ linear, 0, 1))


@pytest.mark.parametrize("theme", [LIGHT, DARK], ids=["light", "dark"])
@pytest.mark.parametrize("vision", VISIONS)
def test_colours_are_far_from_each_other_and_from_the_paper(theme, vision):
    colours = [as_seen(theme.of_class(label), vision) for label in range(MOST_CLASSES)]
    assert min(np.linalg.norm(a - b) for a, b in combinations(colours, 2)) > 0.08
    paper = as_seen(theme.paper, vision)
    assert min(abs(each[0] - paper[0]) for each in colours) > 0.19  # in grey print too


def test_shapes_differ_at_the_size_of_a_point(qapp):
    def ink(label):
        symbol = Symbol(shape_of(label), 9, "#000000")
        image = renderSymbol(**scatter_style(symbol, 1, vector=False))
        side = range(image.width())
        alphas = [[image.pixelColor(x, y).alphaF() for x in side] for y in side]
        return np.pad(alphas, (21 - len(side)) // 2)

    for a, b in combinations(map(ink, range(MOST_CLASSES)), 2):
        assert np.abs(a - b).sum() > 0.15 * np.maximum(a, b).sum()


def test_unnamed_classes_take_letters_that_are_free():
    points = Dataset.of(np.zeros((3, 2)), [0, 1, 2])
    assert [class_name(points, label) for label in range(3)] == ["A", "B", "C"]
    assert replace(points, classes=("C", "cat", None)).class_titles == ("C", "cat", "D")


def test_a_symbols_area_goes_with_its_weight():
    points = Dataset.of(np.zeros((5, 2)), 1, [1, 4, 1, 0.25, 1])
    marks = list(point_markers(Document(points), points.values, LIGHT, labelled=True))
    sizes = {int(point): mark.symbol.size for mark in marks for point in mark.points}
    assert sizes == {0: 9, 1: 18, 2: 9, 3: 4.5, 4: 9}
    assert [mark.symbol.size for mark in marks if mark.label == "+1"] == [9]
