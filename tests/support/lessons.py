"""Lessons for tests: the built-in ones at any step, with no window, and one that is made up."""

import json
from typing import NamedTuple

from marginlab import files, lessons
from marginlab.analysis import Analysis, analyse
from marginlab.document import Scene, Step
from marginlab.lessons import stepping


class AtStep(NamedTuple):
    scene: Scene
    analysis: Analysis
    step: Step

    @property
    def document(self):
        return self.scene.document


def entry(course, lesson):
    """By the name of the course's folder, and a part of the lesson's file name."""
    (found,) = (each for each in lessons.courses() if each.folder.name == course)
    (one,) = (each for each in found.entries if lesson in each.name)
    return one


def at_step(course, lesson, step):
    """A built-in lesson at a step, given by its number from 1 or by its title."""
    scene = entry(course, lesson).scene()
    titles = [each.title for each in scene.document.lesson.steps]
    scene = stepping.at_step(scene, titles.index(step) if isinstance(step, str) else step - 1)
    return AtStep(scene, analyse(scene.document), scene.document.step)


def lesson_text(*steps, **entries):
    return json.dumps({"format": "marginlab-scene", "version": 2, **entries, "steps": steps})


def lesson(*steps, **entries):
    return files.scene_from_text(lesson_text(*steps, **entries))


STEPS = (
    {
        "title": "The widest band",
        "text": r"Of all the lines that **separate** the classes, the SVM takes the one whose band"
        r" $|f(x)| \le 1$ is widest. Its width is $2/\|w\|$, so we make $\|w\|^2$ small.",
        "formula": r"\min_{w, b} \; \frac{1}{n} \sum_i \max(0, 1 - y_i f(x_i)) + \gamma \|w\|^2",
        "patch": {"model": {"strength": 0.1}, "sample": {"population": "blobs", "size": 20}},
        "numbers": ["width", "support", "train"],
        "controls": ["reg_lambda"],
        "bounds": [],
    },
    {
        "title": "An outlier",
        "text": "One more point, far on its *own* side.",
        "patch": {"add_points": [[1.4, 1.2, 1]], "view": {"views": [{"kind": "losses"}]}},
        "numbers": ["width"],
        "question": r"Does $w = \sum_i \alpha_i y_i x_i$ move?",
        "answer": r"No: it has $\alpha_i = 0$.",
        "hide_fit": True,
    },
    {
        "title": "A first bound",
        "text": "With probability $1 - \\delta$:\n\n- the true error is below the bound\n- always",
        "formula": [r"\hat{R} = E \sup_g \left| \frac{2}{n} \sum_i s_i g(z_i) \right|"],
        "patch": {"sample": {"size": 200}, "view": {"views": [{"kind": "sweep"}]}},
        "numbers": ["true", "margin-l2", "compression"],
        "controls": ["n", "resample", "kernel"],
        "bounds": ["margin-l2"],
    },
)
