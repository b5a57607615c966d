"""Each format is rendered back by a reader of its own, and probed."""

import os
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from marginlab.gui.theme import LIGHT
from marginlab.gui.views import VIEWS
from support.driver import pixels_of, rgb, side_of
from tests.support.tables import named

SLANT = [(0.6, 0.3), (-0.2, -0.1), (1.5, 1.2), (-1.5, 0.5)], [1, -1, 1, -1]


def rendered(path, width):
    """At twice the size of the screen."""
    if path.suffix == ".pdf":
        page = pypdfium2.PdfDocument(path)[0]
        bitmap = page.render(scale=2 * width / page.get_width(), rev_byteorder=True)
        return bitmap.to_numpy()[:, :, :3].astype(float)
    if path.suffix == ".png":
        return pixels_of(QImage(str(path)))
    renderer = QSvgRenderer(str(path))
    image = QImage(renderer.viewBox().size() * 2, QImage.Format_RGB32)
    image.fill("red")
    with QPainter(image) as painter:
        renderer.render(painter)
    return pixels_of(image)


@pytest.mark.parametrize("suffix", [".png", ".svg", ".pdf"])
def test_an_export_shows_what_the_canvas_does(ui, windows, tmp_path, suffix):
    ui.load(*SLANT, method="hard-svm")
    windows.pick(path := tmp_path / f"figure{suffix}")
    ui.key("Ctrl+E")
    pixels = rendered(path, ui.canvas.width())

    def at(xy):
        x, y = (2 * ui.canvas.mapping.to_pixels(xy)[0]).astype(int)
        return pixels[y, x]

    assert [side_of(at(xy), LIGHT) for xy in ((1.5, -1.5), (-1.5, 1.5), (0.2, -1.5))] == [1, -1, -1]
    for xy, colour in (
        ((0.5, -0.5), LIGHT.ink),
        ((1.5, 1.2), LIGHT.positive),
        ((-1.5, 0.5), LIGHT.negative),
    ):
        assert np.linalg.norm(at(xy) - rgb(colour)) < 30
    frame = ui.canvas.frame
    labels = pixels[int(2 * frame.bottom()) + 12 :, int(2 * frame.left()) :]
    assert 0.005 < (labels.sum(axis=2) < 600).mean() < 0.1  # ticks' text, and nothing spilt


def test_an_svg_is_vectors_and_its_text_stays_text(ui, windows, tmp_path):
    ui.load(*SLANT, method="hard-svm")
    evil = "<script>&\x01"
    ui.store.edit(
        "Name", replace(ui.document, points=named(ui.document.points, x=evil, positive=evil))
    )
    ui.settle()
    windows.pick(tmp_path / "figure.svg")
    ui.command("Export Figure")
    elements = list(ElementTree.parse(tmp_path / "figure.svg").iter())
    tags = [element.tag.split("}")[1] for element in elements]
    assert tags.count("image") == 1 and "polyline" in tags and "script" not in tags
    assert sum("<script>&" in (element.text or "") for element in elements) == 2


@pytest.mark.parametrize("name", VIEWS)
def test_every_view_exports(ui, windows, tmp_path, name):
    ui.store.edit("Pin", replace(ui.document, pinned=replace(ui.document.model, method="fisher")))
    view = ui.open_view(name)
    assert view.charts[0].plain.marks
    windows.pick(tmp_path / "view.pdf")
    ui.command("Export Teaching View")
    pixels = rendered(tmp_path / "view.pdf", view.page().size.width())
    assert (np.ptp(pixels, axis=2) > 40).mean() > 0.001  # coloured marks, beside the grey axes


def test_plot_needs_no_display(tmp_path):
    (tmp_path / "points.csv").write_text("0,0,-1\n2,1,1\n")
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {key: value for key, value in os.environ.items() if key not in unset}
    command = [sys.executable, "-m", "marginlab", "plot", "points.csv", "-o", "out.png"]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    pixels = pixels_of(QImage(str(tmp_path / "out.png")))
    assert pixels.shape[:2] == (1200, 1600)
    assert [side_of(pixels[700, x], LIGHT) for x in (250, 1450)] == [-1, 1]
