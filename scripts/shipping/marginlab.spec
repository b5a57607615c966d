"""PyInstaller's recipe for the bundle. bundle.py runs it."""

import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

HERE, WORK = Path(SPECPATH), Path(workpath)
sys.path.insert(0, SPECPATH)

import contents
import licences

ICON = str(WORK.parent / "marginlab.png")  # PyInstaller converts it for Windows and macOS
SCENE_TYPE = "org.marginlab.scene"
INFO_PLIST = {
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": "Marginlab scene",
            "CFBundleTypeRole": "Editor",
            "LSHandlerRank": "Owner",
            "LSItemContentTypes": [SCENE_TYPE],
        },
        {
            "CFBundleTypeName": "Table of points",
            "CFBundleTypeRole": "Viewer",
            "LSHandlerRank": "Alternate",
            "LSItemContentTypes": [
                "public.comma-separated-values-text",
                "public.tab-separated-values-text",
                "org.openxmlformats.spreadsheetml.sheet",
            ],
        },
    ],
    "UTExportedTypeDeclarations": [
        {
            "UTTypeIdentifier": SCENE_TYPE,
            "UTTypeDescription": "Marginlab scene",
            "UTTypeConformsTo": ["public.json"],
            "UTTypeTagSpecification": {
                "public.filename-extension": ["mlab"],
                "public.mime-type": "application/x-marginlab",
            },
        }
    ],
    "LSApplicationCategoryType": "public.app-category.education",
    "NSHighResolutionCapable": True,
    "NSPrincipalClass": "NSApplication",
}

data = collect_data_files("marginlab", include_py_files=True) + copy_metadata("marginlab")
for name in ("ziamath", "ziafont", "latex2mathml"):
    data += collect_data_files(name)
by_name = "ziamath.fonts", "ziafont.fonts", "bz2", "gzip", "lzma"  # imported from a string
found = Analysis(
    [str(HERE / "start.py")],
    datas=data,
    hiddenimports=[*collect_submodules("marginlab"), *contents.scipy_parts(), *by_name],
    hookspath=[str(HERE / "hooks")],
    excludes=contents.unused_modules(),
)
if sys.platform == "linux":
    found.exclude_system_libraries(contents.LINUX_LIBRARIES)
files = [each for each in found.binaries + found.datas if contents.is_used(each[0])]
licences.collect(WORK / "licences", [Path(source) for _, source, _ in files])
files += Tree(str(WORK / "licences"), prefix="licences")

modules = PYZ(found.pure)
# A program on Windows has either a console or none, so the commands need a second one.
programs = {"marginlab": sys.platform == "linux"}
if sys.platform == "win32":
    programs = {"Marginlab": False, "marginlab-cli": True}
executables = [
    EXE(
        modules,
        found.scripts,
        exclude_binaries=True,
        name=name,
        console=console,
        icon=None if sys.platform == "linux" else ICON,
        upx=False,
    )
    for name, console in programs.items()
]
folder = COLLECT(*executables, files, name="Marginlab", upx=False)
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Marginlab.app",
        icon=ICON,
        bundle_identifier="org.marginlab.Marginlab",
        version=version("marginlab"),
        info_plist=INFO_PLIST,
    )
