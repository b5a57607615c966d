"""The window as Python's guest, for `marginlab.show` and `marginlab.draw`.

The scene comes on standard input. For `draw`, it goes back on standard output as the window closes.
"""

import os
import sys

from marginlab import files
from marginlab.document import Scene
from marginlab.gui import app


def main(gives_back: bool) -> int:
    scene = files.scene_from_text(sys.stdin.buffer.read().decode())
    pipe = os.dup(sys.stdout.fileno())  # the workers do not inherit this copy
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    def give_back(last: Scene) -> bool:
        try:
            with open(pipe, "wb", closefd=False) as caller:
                caller.write(files.scene_to_text(last).encode() + b"\0")
        except OSError:  # it has stopped waiting
            return False
        return True

    return app.main(scene, give_back if gives_back else None)


if __name__ == "__main__":
    sys.exit(main(gives_back=sys.argv[1:] == ["draw"]))
