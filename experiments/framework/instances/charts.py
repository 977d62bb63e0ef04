"""What the four pictures share."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...hef.charts import panels


def illustration(title: str) -> tuple[Figure, list[Axes]]:
    figure, axes = panels(2)
    figure.suptitle(f"{title} (an illustration, not evidence)")
    return figure, axes


def mark(axes: Axes, position: float | None, label: str) -> None:
    """A dashed line at the transition, and the legend."""
    if position is not None:
        axes.axvline(position, color="grey", linestyle="--", label=label)
    axes.legend()
