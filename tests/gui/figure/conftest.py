import pytest
from PySide6.QtCore import QRect
from shiboken6 import delete

from marginlab.gui.figure.export import Placed, hidden_plot
from marginlab.gui.theme import LIGHT


@pytest.fixture
def plot_of(qapp):
    """Makes plots of figures, each painted once."""
    made = []

    def make(figure, size=(500, 400), theme=LIGHT, legend_inside=False):
        made.append(hidden_plot(Placed(figure, QRect(0, 0, *size), legend_inside), theme))
        made[-1].grab()
        return made[-1]

    yield make
    for plot in made:
        delete(plot)
