"""marginlab handout"""

import argparse
from pathlib import Path

from marginlab import files, lessons
from marginlab.cli import console, data_options, inputs, system

USAGE = "%(prog)s SCENE_OR_FOLDER -o OUT.pdf [--answers]"


def configure(parser: argparse.ArgumentParser) -> None:
    text = "a lesson, a folder of them, or the name of a built-in course"
    parser.add_argument("source", type=Path, metavar="SCENE_OR_FOLDER", help=text)
    data_options.add_output(parser, (".pdf",))
    parser.add_argument("--answers", action="store_true", help="show all that the steps hide")


def run(given: argparse.Namespace) -> int:
    if problem := system.drawing_problem():
        raise ValueError(problem)
    source = given.source
    if not source.exists() and (built_in := lessons.data_set_called(source)):
        source = built_in.path
    elif not source.exists():
        source = next((c.folder for c in lessons.courses() if c.folder.name == str(source)), source)
    scenes = []
    for entry in lessons.in_folder(source) if source.is_dir() else [lessons.Entry(source)]:
        with inputs.naming(entry.path):
            scenes.append(lessons.titled(entry.scene(), entry.name))
    from marginlab.gui.handout import handout

    with console.progress_line("Drawing") as progress:
        files.write_bytes(given.output, handout(scenes, given.answers, progress))
    return 0
