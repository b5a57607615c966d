"""Help > Manual shows the pages of docs/."""

import re
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import QTextDocument, QTextTable
from PySide6.QtTest import QTest

from marginlab import manual
from marginlab.gui.dialogs.manual import ManualWindow
from marginlab.gui.theme import DARK, LIGHT
from support.driver import spin

DOCS = Path(__file__).resolve().parents[2] / "docs"


def test_it_has_every_page_and_each_link_stays_within_it():
    pages = manual.pages()
    assert sorted(page.name for page in pages) == sorted(path.name for path in DOCS.glob("*.md"))
    places = {section.link for page in pages for section in page.sections}
    for page in pages:
        for link in re.findall(r'(?:href|src)="(?!https://)([^"]+)"', page.html):
            target = QUrl(page.name).resolved(QUrl(link))
            assert ".." not in link and (manual.FOLDER / target.path()).is_file(), link
            assert not target.fragment() or f"{target.path()}#{target.fragment()}" in places, link


@pytest.fixture
def book(ui):
    ui.key("Shift+F1")
    return ui.dialog(ManualWindow)


def line_on_top(page):
    return page.cursorForPosition(QPoint(30, 12)).block().text()


def test_links_tables_pictures_and_themes(ui, book):
    page, document = book.page, book.page.document()
    assert any(isinstance(each, QTextTable) for each in document.rootFrame().childFrames())
    picture = document.resource(QTextDocument.ImageResource, QUrl("images/bound.png"))
    assert 0.8 < picture.deviceIndependentSize().width() / page.viewport().width() < 1
    link = document.find("guarantee or illustrative")
    link.setPosition(link.selectionStart() + 3)
    page.setTextCursor(link)
    QTest.mouseClick(page.viewport(), Qt.LeftButton, pos=page.cursorRect().center())
    assert page.source().path() == "bounds.md" and line_on_top(page) == "Guarantee or illustration"
    assert book.contents.currentItem().text(0) == "Guarantee or illustration"
    for name, theme in (("Dark", DARK), ("Light", LIGHT)):
        ui.command(name)
        assert page.grab().toImage().pixelColor(4, 4).name() == theme.paper
        assert line_on_top(page) == "Guarantee or illustration"
    QTest.mouseClick(book.back, Qt.LeftButton)
    assert page.source().path() == "using.md"


def test_a_search_goes_to_the_best_section_and_marks_the_words(book):
    QTest.keyClicks(book.query, "placing POINTS")
    spin()
    assert line_on_top(book.page) == "Placing points"
    marks = book.page.extraSelections()
    assert {each.cursor.selectedText().lower() for each in marks} == {"placing", "points"}
    book.query.setText("quadprog")
    first = book.page.source()
    QTest.keyClick(book.query, Qt.Key_Return)
    assert book.page.source() != first and book.page.extraSelections()
    book.query.setText("<b>zebra(")
    assert book.contents.topLevelItemCount() == 0 and "No section" in book.found.text()
    book.query.clear()
    assert book.contents.topLevelItemCount() == len(manual.pages())
