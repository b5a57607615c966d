"""The .mlab format: a whole scene as versioned JSON."""

import re

import msgspec

from marginlab.document import Scene
from marginlab.files import jsontext
from marginlab.files.content import Content, Format
from marginlab.files.errors import FileError
from marginlab.files.scene import migrate, refusals, steps, v1, v2

NAME = "marginlab-scene"
_SIGNATURE = re.compile(rf'"format"\s*:\s*"{NAME}"')


def scene_to_text(scene: Scene) -> str:
    stored = migrate.oldest(steps.from_scene(scene))
    entries = msgspec.to_builtins(stored, enc_hook=lambda n: n.item())
    written = [f"    {jsontext.readable(step, '    ')}" for step in entries.pop("steps", ())]
    entries = {k: v for k, v in entries.items() if v or k not in ("resume", "table")}
    text = jsontext.readable(entries)
    if written:
        text = text.removesuffix("\n}") + ',\n  "steps": [\n' + ",\n".join(written) + "\n  ]\n}"
    return text + "\n"


def scene_from_text(text: str) -> Scene:
    entries = jsontext.parse(text)
    if not isinstance(entries, dict) or entries.get("format") != NAME:
        raise FileError(f'This is not a Marginlab scene: it lacks "format": "{NAME}".')
    version = entries.get("version")
    if type(version) is not int or version < 1:
        raise refusals.wrong("version", "a whole number of 1 or more", version)
    if version not in migrate.SCHEMAS:
        raise FileError(
            f"The scene was saved by a newer Marginlab, in version {version} of the format. "
            f"This one reads up to version {max(migrate.SCHEMAS)}, so update Marginlab to open it."
        )
    stored: v1.Scene | v2.Scene = refusals.converted(entries, migrate.SCHEMAS[version])
    return steps.to_scene(migrate.newest(stored))


def _is_scene(content: Content) -> bool:
    return content.text[:1000].lstrip().startswith("{") and bool(_SIGNATURE.search(content.text))


SCENE = Format("Marginlab scene", (".mlab",), _is_scene, lambda c: scene_from_text(c.text))
