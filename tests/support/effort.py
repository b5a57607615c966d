"""How many random cases a test tries. `scripts/benchmark thorough` asks for the long runs."""

import os


def cases(usually, thorough):
    return thorough if os.environ.get("MARGINLAB_THOROUGH") else usually
