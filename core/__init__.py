"""Exact kernel-method fits, and the bounds on their error."""

TYPE_CHECKING = False  # not imported: under python -m, the working folder is still on the path

if TYPE_CHECKING:
    from marginlab.api.data import load
    from marginlab.api.fitting import fit
    from marginlab.api.result import Fit
    from marginlab.api.tuning import Tuning, tune
    from marginlab.api.window import draw, show

    __version__: str

__all__ = ["Fit", "Tuning", "__version__", "draw", "fit", "load", "show", "tune"]
_HOMES = {"Fit": "result", "fit": "fitting", "draw": "window", "show": "window"}
_HOMES |= {"Tuning": "tuning", "tune": "tuning", "load": "data"}

if not TYPE_CHECKING:  # a module __getattr__ would hide misspelt imports from type checkers

    def __getattr__(name):
        """Load on first use: the window must be able to start before numpy does."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        if name == "__version__":
            from importlib.metadata import version

            globals()[name] = version(__name__)
        else:
            from importlib import import_module

            globals()[name] = getattr(import_module(f"marginlab.api.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__():
        return sorted({*globals(), *__all__})
