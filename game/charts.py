"""Charts in the game's colours, as images that a page or a report can hold."""

import threading
from base64 import b64encode
from collections.abc import Callable
from io import BytesIO
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PAPER, INK, RULE, ACCENT = "#fffbf1", "#261e16", "#cdbd99", "#7d2328"
TONES = {"entailment": "#1e6143", "neutral": "#b58a2a", "contradiction": "#992a28", "nonsense": "#59478c"}
STYLE: dict[Any, Any] = {
    "figure.facecolor": PAPER,
    "axes.facecolor": PAPER,
    "axes.edgecolor": RULE,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "font.family": "serif",
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "deerstalker",
    "text.parse_math": False,  # a dollar sign in a user's name is a dollar sign
} | dict.fromkeys(("text.color", "axes.labelcolor", "xtick.color", "ytick.color"), INK)

# Matplotlib's style is global, and it is not thread-safe.
_drawing = threading.Lock()


def chart(draw: Callable[["Axes"], None], *, width: float = 5.6, height: float = 3.0) -> str:
    """The `data:` address of an SVG image. Matplotlib is loaded with the first one."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    with _drawing, rc_context(STYLE):
        figure = Figure(figsize=(width, height), layout="constrained")
        draw(figure.subplots())
        figure.savefig(svg := BytesIO(), format="svg", metadata={"Date": None, "Creator": None})
    return f"data:image/svg+xml;base64,{b64encode(svg.getvalue()).decode()}"
