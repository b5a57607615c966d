import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QPainter

from marginlab.document import Step
from marginlab.gui.figure.prose import Prose
from marginlab.gui.theme import LIGHT
from support.driver import pixels_of

COLOURS = {"r": (255, 0, 0), "b": (0, 0, 255)}


def block_of_colour(latex):
    """In place of a formula: a rectangle that hangs a little below its baseline."""
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 -20 40 25">'
        f'<rect y="-20" width="40" height="25" fill="rgb{COLOURS[latex[-1]]}"/></svg>'
    )


def places_of_the_formulas(step):
    prose = Prose(block_of_colour, LIGHT, 20, 400).set_step(step, answered=True)
    image = QImage(400, 200, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        prose.draw(painter, QPointF())
    pixels = pixels_of(image)[..., :3]
    return prose, [np.argwhere((pixels == colour).all(axis=2)) for colour in COLOURS.values()]


def test_each_formula_is_drawn_in_its_place_in_the_line(qapp):
    _, (red, blue) = places_of_the_formulas(Step(text="$r$ and then $b$"))
    assert red[:, 1].min() <= 1 and blue[:, 1].min() > red[:, 1].max() + 60
    assert red[:, 0].max() == blue[:, 0].max()


def test_a_formula_on_its_own_line_is_centred_and_within_the_height(qapp):
    prose, (red, blue) = places_of_the_formulas(Step(formula=("r", "b")))
    assert red[:, 1].mean() == pytest.approx(200, abs=2)
    assert red[:, 0].max() < blue[:, 0].min() < blue[:, 0].max() <= prose.height
