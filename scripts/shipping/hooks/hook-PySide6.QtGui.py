"""Only the plugins that the window can use. The others would bring in QML, PDF and GTK."""

from pathlib import Path

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

# By folder, the plugins whose names hold one of these.
_WANTED = {
    "iconengines": ["qsvgicon"],
    "imageformats": ["qsvg", "qjpeg"],
    "platforminputcontexts": ["compose", "ibus"],
    "platforms": ["qcocoa", "qoffscreen", "qwayland", "qwindows", "qxcb"],
    "platformthemes": ["qxdgdesktopportal"],
    "wayland-decoration-client": [""],
    "wayland-shell-integration": ["xdg-shell"],
}


def _is_wanted(source: str, folder: str) -> bool:
    return any(name in Path(source).name for name in _WANTED.get(Path(folder).name, ()))


hiddenimports, _found, _ = add_qt6_dependencies(__file__)
binaries = [each for each in _found if "plugins" not in each[1] or _is_wanted(*each)]
