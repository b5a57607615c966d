"""Colours, sizes and icons, and their application to Qt."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication


@dataclass(frozen=True)
class Theme:
    """Two classes' and the series' colours are Okabe and Ito's, which suit colour-blind readers."""

    dark: bool
    paper: str  # behind figures
    panel: str
    field: str  # behind inputs
    rule: str
    ink: str
    faint: str
    accent: str
    positive: str
    negative: str
    good: str
    caution: str
    bad: str
    series: tuple[str, ...]
    more_classes: tuple[str, ...]  # the third to the tenth, chosen under simulated colour blindness
    scale: float = 1.0  # of type, lines and markers in figures
    presenting: bool = False

    def of_class(self, label: float) -> str:
        """The colour of a class's index. Signs serve too: −1 is class 0."""
        if label < 2:
            return self.positive if label > 0 else self.negative
        colours = (self.negative, self.positive, *self.more_classes)
        return colours[int(label) % len(colours)]

    def font(self, pixels: float = 12, *, bold: bool = False) -> QFont:
        """Sized in pixels, so that it is the same on a screen, in an SVG and in a PDF."""
        font = QFont(QApplication.font())
        font.setPixelSize(round(pixels * self.scale))
        font.setBold(bold)
        return font


LIGHT = Theme(
    dark=False,
    paper="#ffffff",
    panel="#f4f5f7",
    field="#ffffff",
    rule="#d3d7de",
    ink="#1c2330",
    faint="#5f6877",
    accent="#3b5bdb",
    positive="#0072b2",
    negative="#e68a00",
    good="#007a59",
    caution="#946200",
    bad="#c2255c",
    series=("#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#7950c8", "#a89a00", "#0072b2", "#8c6d4f"),
    more_classes=(
        *("#68c8a8", "#900008", "#c890f8", "#38a0a8"),
        *("#a08060", "#a05070", "#687008", "#304848"),
    ),
)
DARK = Theme(
    dark=True,
    paper="#15181e",
    panel="#20242c",
    field="#2b303a",
    rule="#3c434f",
    ink="#e8ebf0",
    faint="#9da6b5",
    accent="#7c9bff",
    positive="#56b4e9",
    negative="#f5a524",
    good="#3fd0a0",
    caution="#e8c15a",
    bad="#ff7aa8",
    series=("#2fc79a", "#e39ac4", "#8fd0f5", "#f07f3c", "#b197fc", "#e6dc50", "#4a9fe0", "#c2a383"),
    more_classes=(
        *("#089070", "#e85088", "#9860e8", "#00e8f8"),
        *("#c08830", "#b03098", "#b0e090", "#c0b0a0"),
    ),
)
SCROLL_BAR = 9  # pixels across
PRESENTING_SCALE = 1.75
GREY = "#808896"  # reads in both themes
_ICONS = Path(str(files("marginlab.resources") / "icons"))


def translucent(colour: str, opacity: float) -> str:
    return f"#{round(255 * opacity):02x}{colour[-6:]}"


@cache
def _system_font() -> QFont:
    return QApplication.font()


def apply_theme(theme: Theme, text_size: float = 1.0) -> None:
    """`text_size` multiplies the system's size of type."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    sheet, font = _style_sheet(theme), QFont(_system_font())
    if font.pointSizeF() > 0:
        font.setPointSizeF(font.pointSizeF() * text_size)
    else:
        font.setPixelSize(round(font.pixelSize() * text_size))
    if app.styleSheet() != sheet or app.font() != font:
        app.setFont(font)
        # A window would hear of it only later, and hand its old font to the parts made meanwhile.
        app.sendPostedEvents(None, QEvent.Type.ApplicationFontChange)
        app.setPalette(_palette(theme))
        app.setStyleSheet(sheet)


@contextmanager
def style_sheet_lifted() -> Iterator[None]:
    """For assembling many widgets: under a style sheet, Qt restyles each for every new ancestor."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    sheet = app.styleSheet()
    app.setStyleSheet("")
    # Qt has just forgotten these widgets. While they stay marked as known to it, it would not
    # watch for their deletion, and a later change of theme would reach into freed memory.
    for widget in app.allWidgets():
        widget.setAttribute(Qt.WidgetAttribute.WA_StyleSheet, False)
    try:
        yield
    finally:
        app.setStyleSheet(sheet)


def _palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.field), QColor(theme.panel))
    for colour, roles in (
        (theme.ink, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (theme.field, (role.Base, role.Button, role.ToolTipBase)),
        (theme.panel, (role.Window, role.AlternateBase)),
        (theme.accent, (role.Highlight, role.Link, role.Accent)),
        (theme.paper, (role.HighlightedText,)),
        (theme.faint, (role.PlaceholderText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(translucent(theme.faint, 0.6)))
    return palette


def _image(name: str) -> str:
    return f'url("{_ICONS.as_posix()}/{name}.svg")'


def _style_sheet(theme: Theme) -> str:
    tint, hover = translucent(theme.accent, 0.18), translucent(theme.ink, 0.08)
    return f"""
    QToolBar {{ border: none; border-bottom: 1px solid {theme.rule}; padding: 3px 6px;
        spacing: 2px; background: {theme.panel}; }}
    QToolBar::separator {{ background: {theme.rule}; width: 1px; margin: 5px 6px; }}
    QToolButton {{ border: 1px solid transparent; border-radius: 5px; padding: 3px; }}
    QToolButton:hover {{ background: {hover}; }}
    QToolButton:checked {{ background: {tint}; }}
    QToolButton:focus {{ border-color: {theme.accent}; }}
    QToolButton::menu-indicator {{ image: none; }}
    QToolButton[role="heading"] {{ background: none; font-weight: bold; padding: 1px 0; }}
    QToolButton[role="link"] {{ color: {theme.accent}; padding: 0; }}
    QPushButton {{ background: {theme.field}; border: 1px solid {theme.rule}; border-radius: 5px;
        padding: 4px 10px; }}
    QPushButton:hover, QPushButton:checked {{ background: {tint}; }}
    QPushButton:focus, QPushButton:default {{ border-color: {theme.accent}; }}
    QComboBox {{ background: {theme.field}; border: 1px solid {theme.rule}; border-radius: 4px;
        padding: 3px 6px; combobox-popup: 0; }}
    QComboBox:focus {{ border-color: {theme.accent}; }}
    QComboBox:disabled {{ background: {theme.panel}; }}
    QComboBox::drop-down {{ border: none; width: 20px; }}
    QComboBox::down-arrow {{ image: {_image("unfold")}; width: 13px; height: 13px; }}
    QCheckBox, QRadioButton {{ padding-right: 3px; }}
    QCheckBox::indicator, QRadioButton::indicator {{ width: 12px; height: 12px; border-radius: 3px;
        border: 1px solid {theme.faint}; background: {theme.field}; }}
    QRadioButton::indicator {{ border-radius: 7px; }}
    QCheckBox::indicator:checked, QRadioButton::indicator:checked {{ image: {_image("tick")};
        background: {LIGHT.accent}; border-color: {theme.accent}; }}
    QRadioButton::indicator:checked {{ image: {_image("dot")}; }}
    QCheckBox:focus, QRadioButton:focus {{ background: {hover}; border-radius: 3px; }}
    QLineEdit {{ background: {theme.field}; border: 1px solid {theme.rule}; border-radius: 4px;
        padding: 2px 3px; }}
    QLineEdit:focus {{ border-color: {theme.accent}; }}
    QLineEdit:disabled {{ background: {theme.panel}; }}
    QSlider::groove:horizontal {{ height: 4px; border-radius: 2px; background: {theme.rule}; }}
    QSlider::handle:horizontal {{ width: 14px; margin: -5px 0; border-radius: 7px;
        background: {theme.accent}; }}
    QSlider::handle:horizontal:focus {{ background: {theme.ink}; }}
    QSlider::handle:horizontal:disabled {{ background: {theme.rule}; }}
    QSlider[role="large"]::groove:horizontal {{ height: 8px; border-radius: 4px; }}
    QSlider[role="large"]::handle:horizontal {{ width: 28px; margin: -10px 0;
        border-radius: 14px; }}
    QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
    QSplitter::handle {{ background: {theme.rule}; }}
    QTabWidget::pane {{ border: none; border-top: 1px solid {theme.rule}; }}
    QTabBar::tab {{ padding: 5px 10px; border: none; border-bottom: 2px solid transparent;
        color: {theme.faint}; }}
    QTabBar::tab:selected {{ color: {theme.ink}; border-bottom-color: {theme.accent}; }}
    QTabBar::tab:selected:focus {{ background: {hover}; }}
    QStatusBar {{ border-top: 1px solid {theme.rule}; }}
    QStatusBar::item {{ border: none; }}
    QScrollBar:vertical {{ width: {SCROLL_BAR}px; background: transparent; }}
    QScrollBar:horizontal {{ height: {SCROLL_BAR}px; background: transparent; }}
    QScrollBar::handle {{ background: {translucent(theme.faint, 0.45)}; border-radius: 3px;
        margin: 1px; min-height: 24px; min-width: 24px; }}
    QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
    QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
    QToolTip {{ color: {theme.ink}; background: {theme.field}; border: 1px solid {theme.rule};
        padding: 4px; }}
    QLabel[role="faint"] {{ color: {theme.faint}; }}
    QLabel[role="bad"] {{ color: {theme.bad}; }}
    QLabel[role="heading"] {{ font-weight: bold; }}
    QFrame[role="card"] {{ background: {theme.field}; border: 1px solid {theme.rule};
        border-radius: 8px; }}
    QFrame[role="toast"] {{ background: {theme.field}; border: 1px solid {theme.accent};
        border-radius: 8px; }}
    QFrame[role="sheet"] {{ background: {theme.panel}; }}
    QFrame[role="paper"] {{ background: {theme.paper}; }}
    QFrame[role="above"] {{ border-bottom: 1px solid {theme.rule}; }}
    QFrame[role="below"] {{ border-top: 1px solid {theme.rule}; }}
    """


@cache
def icon(name: str, colour: str = "#000000", sizes: tuple[int, ...] = (16, 20, 40, 60)) -> QIcon:
    source = (_ICONS / f"{name}.svg").read_text(encoding="utf-8")
    renderer = QSvgRenderer(QByteArray(source.replace("currentColor", colour).encode()))
    result = QIcon()
    for size in sizes:
        for mode, opacity in ((QIcon.Mode.Normal, 1.0), (QIcon.Mode.Disabled, 0.3)):
            pixmap = QPixmap(size, size)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                painter.setOpacity(opacity)
                renderer.render(painter)
            result.addPixmap(pixmap, mode)
    return result
