"""Each format is rendered back by a reader of its own, and probed."""

import os
import re
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
from PySide6.QtCore import QRect
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from marginlab.box import Box
from marginlab.gui.figure.export import Page, Placed, as_bytes
from marginlab.gui.figure.items import CROWD
from marginlab.gui.figure.marks import Figure, Markers, Raster, Symbol
from marginlab.gui.theme import LIGHT
from marginlab.gui.views.host import VIEWS
from support.driver import pixels_of, rgb, side_of
from support.legends import assert_legend_covers_nothing, legend_labels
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
    (families,) = {each.get("font-family") for each in elements} - {None}
    assert families.endswith(", Helvetica, Arial, sans-serif") and "Sans Serif" not in families


def test_an_svg_clips_only_the_marks_and_keeps_the_dots_of_a_ring(ui, windows, tmp_path):
    """Qt's own renderer ignores clips, so it would not show what a browser leaves out."""
    ui.load([*SLANT[0], (1, 1)], [*SLANT[1], -1])
    windows.pick(tmp_path / "figure.svg")
    ui.command("Export Figure")
    root, frame = ElementTree.parse(tmp_path / "figure.svg").getroot(), ui.canvas.frame
    clips = {
        f"url(#{each.get('id')})": each[0].get("d") for each in root.iterfind(".//{*}clipPath")
    }
    shapes = 0
    for group in root.iterfind(".//{*}g[@clip-path]"):
        x, y = np.array(re.findall(r"([-\d.]+),([-\d.]+)", clips[group.get("clip-path")]), float).T
        if group.findall(".//{*}path") or group.findall(".//{*}polyline"):
            assert (x.min(), y.min(), x.max(), y.max()) == pytest.approx(frame.getCoords(), abs=1)
            shapes += 1
        for holder in (each for each in group if each.findall("{*}text")):
            left, top = map(float, holder.get("transform")[:-1].split(",")[4:])
            assert x.min() - 1 <= left <= x.max() and y.min() - 1 <= top <= y.max()
    assert shapes > len(ui.xy)
    dashes = {
        each.get("stroke-dasharray") for each in root.iter() if each.get("stroke-width") == "1.3"
    }
    assert "2.34,2.08" in dashes  # 1.8 and 1.6 widths of the pen


@pytest.mark.parametrize("suffix", [".svg", ".pdf"])
def test_a_crowd_is_exported_as_vectors(qapp, tmp_path, suffix):
    xy = np.random.default_rng(0).uniform(size=(CROWD + 1, 2))
    figure = Figure([Markers(xy, Symbol("square", 3, LIGHT.ink), "Crowd")], box=Box(0, 1, 0, 1))
    content = as_bytes(Page([Placed(figure, QRect(0, 0, 400, 300))], LIGHT), suffix)
    if suffix == ".svg":
        paths, images = content.count(b"<path"), content.count(b"<image")
    else:
        kinds = [each.type for each in pypdfium2.PdfDocument(content)[0].get_objects()]
        paths = kinds.count(pypdfium2.raw.FPDF_PAGEOBJ_PATH)
        images = kinds.count(pypdfium2.raw.FPDF_PAGEOBJ_IMAGE)
    assert paths > CROWD and images == 0


@pytest.mark.parametrize("suffix", [".png", ".svg", ".pdf"])
def test_a_footnote_is_exported_over_the_shading(qapp, tmp_path, suffix):
    box = Box(0, 1, 0, 1)
    black = Raster(box, np.zeros((2, 2), np.uint8), [0xFF000000] * 256)
    page = Page([Placed(Figure([black], box=box, footnote="A" * 9), QRect(0, 0, 400, 300))], LIGHT)
    (path := tmp_path / f"figure{suffix}").write_bytes(as_bytes(page, suffix))
    pixels = rendered(path, 400)
    assert pixels[100:400, 200:700].max() < 10 and np.median(pixels[505:535, 640:740]) > 150


def opened_with_a_pin(ui, name):
    ui.store.edit("Pin", replace(ui.document, pinned=replace(ui.document.model, method="fisher")))
    return ui.open_view(name)


@pytest.mark.parametrize("name", VIEWS)
def test_every_view_exports_and_its_legends_cover_nothing(ui, windows, tmp_path, name):
    view = opened_with_a_pin(ui, name)
    assert legend_labels(ui.canvas)
    for plot in (ui.canvas, *(chart for chart in view.charts if chart.isVisible())):
        assert_legend_covers_nothing(plot)
    needs = {"weight-space": {}, "kernelise": {"method": "fisher"}, "play-dual": {}}
    needs["replace-one"] = {"offset": False}
    if name in needs:
        ui.load([(-1, 0), (0, -1), (1, 1)], [-1, -1, 1], **needs[name])
        view = opened_with_a_pin(ui, name)
    assert view.charts[0].plain.marks
    windows.pick(tmp_path / "view.pdf")
    ui.command("Export Teaching View")
    pixels = rendered(tmp_path / "view.pdf", ui.host.page().size.width())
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
