"""Handouts, and figures with options."""

from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
from PySide6.QtCore import QRect
from PySide6.QtGui import QImage

from marginlab.analysis import analyse
from marginlab.box import Box
from marginlab.document import Layout, Scene, ViewState
from marginlab.gui.dialogs.figure_options import FigureDialog
from marginlab.gui.dialogs.prompts import Form
from marginlab.gui.figure.export import Page, Placed, as_bytes
from marginlab.gui.figure.marks import Figure, Text
from marginlab.gui.handout import handout
from marginlab.gui.plot import plot, staged
from marginlab.gui.still import FigureOptions, Still
from marginlab.gui.theme import DARK, LIGHT
from marginlab.gui.views.host import VIEWS
from support.commands import marginlab
from support.driver import pixels_of, rgb, wait_until
from support.lessons import STEPS, lesson, lesson_text
from support.scenes import sampled


def text_of(pdf):
    pages = (page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(pdf))
    return " ".join(" ".join(pages).split())


def texts_in(svg):
    return {each.text: each for each in ElementTree.fromstring(svg).iterfind(".//{*}text")}


def test_a_handout_keeps_back_the_answers_unless_asked(qapp, home):
    scenes = [lesson(*STEPS[:2], title="Bands")]
    without, whole = (text_of(handout(scenes, answers)) for answers in (False, True))
    for text in (without, whole):
        assert "1. The widest band" in text and "separate" in text and "Question" in text
    assert ("it has" in without, "it has" in whole) == (False, True)
    assert (without.count("Boundary"), whole.count("Boundary")) == (1, 2)
    assert (without.count("Band width"), whole.count("Band width")) == (1, 2)


def test_a_step_longer_than_a_page_runs_on(qapp, home):
    text = "\n\n".join(f"Line {number}" for number in range(70))
    pdf = pypdfium2.PdfDocument(handout([lesson({**STEPS[0], "text": text})], False))
    ink = [(page.render().to_numpy()[60:400, 45:90, :3] < 100).any(axis=(1, 2)) for page in pdf]
    assert len(ink) >= 2 and ink[0].mean() > 0.2 and ink[1].mean() > 0.2


def test_the_menu_writes_a_handout(ui, windows, tmp_path):
    ui.show(lesson(STEPS[0], title="Bands"))
    windows.pick(path := tmp_path / "bands.pdf")
    ui.command("Export Handout")
    ui.dialog(Form).accept()
    wait_until(path.exists)
    assert "The widest band" in text_of(path)


def test_plot_takes_a_step_a_view_and_a_look(qapp, home, tmp_path):
    (source := tmp_path / "bands.mlab").write_text(lesson_text(*STEPS))

    def drawn(*options):
        run = marginlab("plot", source, "-o", tmp_path / "out.svg", *options)
        assert run.status == 0, run.err
        return texts_in((tmp_path / "out.svg").read_bytes())

    usual = drawn("--step", "2", "--point-numbers")
    bare = drawn("--point-numbers", "--no-legend", "--font-size", "18")
    assert {"21", "Boundary"} <= set(usual) and not {"21", "Boundary"} & set(bare)
    assert float(bare["20"].get("font-size")) == 2 * float(usual["20"].get("font-size"))
    assert "loss" in drawn("--view", "losses")
    for options, named in ((("--step", "4"), "1 to 3"), (("--view", "nosuch"), "losses")):
        run = marginlab("plot", source, "-o", tmp_path / "no.svg", *options)
        assert run.status == 2 and named in run.err


def test_a_view_that_cannot_be_drawn_says_why(qapp, home, tmp_path):
    scene = lesson({"patch": {"points": [[0, 0, 1], [1, 1, -1]]}})
    with pytest.raises(ValueError, match="population"):
        plot(scene, analyse(scene.document), tmp_path / "a.png", FigureOptions(), "repeat")


def test_hints_are_never_exported(qapp):
    marks = [Text((0.5, 0.5), "kept", LIGHT.ink), Text((0.5, 0.7), "handle", LIGHT.ink, hint=True)]
    figure = Figure(marks, box=Box(0, 1, 0, 1), footnote="said", hint="drag")
    texts = texts_in(as_bytes(Page([Placed(figure, QRect(0, 0, 400, 300))], LIGHT), ".svg"))
    assert {"kept", "said", "handle", "drag"} & set(texts) == {"kept", "said"}


def test_the_dialog_exports_one_chart_in_another_theme(ui, windows, tmp_path):
    ui.show(Scene(sampled()))
    view, theme = ui.open_view("losses"), ui.store.theme
    windows.pick(path := tmp_path / "chart.png")
    ui.command("Export Figure with Options")
    dialog = ui.dialog(FigureDialog)
    ui.choose(dialog.subject, "0 0")
    ui.choose(dialog.theme, "dark")
    dialog.across.setValue(400)
    assert len(dialog.page().figures) == 1
    dialog.accept()
    pixels = pixels_of(QImage(str(path)))
    assert pixels.shape[:2] == (1200, 800) and (pixels[0, 0] == rgb(DARK.paper)).all()
    assert (np.abs(pixels - rgb(DARK.positive)).max(axis=2) < 3).any()
    assert ui.store.theme == theme == view.charts[0].theme


@pytest.mark.parametrize("kind", VIEWS)
def test_every_view_is_drawn_with_no_window(qapp, home, kind):
    method = "fisher" if kind == "kernelise" else "svm"
    document = sampled("blobs", 8, method=method, offset=kind != "replace-one")
    scene = Scene(replace(document, pinned=document.model), Layout(views=(ViewState("a", kind),)))
    with staged(scene, analyse(scene.document)) as (session, views):
        still = Still(session, views, FigureOptions((400, 300)))
        assert all(placed.figure.marks for placed in still.view(views[0]).figures)
        assert still.canvas().figures[0].figure.marks
