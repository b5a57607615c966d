"""Options that say which curves are drawn."""

from marginlab.document import ViewState


def is_listed(state: ViewState, option: str, name: str) -> bool:
    """Such an option is a list of names, or false for none. Anything else means all."""
    value = state.options.get(option)
    return name in value if isinstance(value, list | tuple) else value is not False
