"""Each loss has one colour, wherever it is drawn."""

from marginlab.gui.theme import Theme


def loss_colour(title: str, theme: Theme) -> str:
    """The ramp has the colour of θ."""
    series = theme.series
    colours = {"Squared": series[1], "Hinge": series[3], "Logistic": series[5]}
    return (colours | {"0-1": theme.faint, "Ramp": theme.good}).get(title, series[7])
