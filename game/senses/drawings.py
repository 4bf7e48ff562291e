"""The charts of senses and lexical sets."""

from functools import lru_cache
from typing import TYPE_CHECKING

from game.charts import ACCENT, INK, chart
from game.research.drawings import KEPT
from game.senses.lexical_sets import Sets

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_GOLDEN = 0.618


@lru_cache(KEPT)
def distances(sets: Sets) -> str | None:
    """A dot a filler, sized by its frequency, under a box from quartile to quartile."""
    shown = [one for one in sets if one.quartiles]

    def draw(axes: "Axes") -> None:
        for row, one in enumerate(shown):
            placed = [(far, times, word) for word, times, far in one.fillers if far is not None]
            far, times, _ = zip(*placed, strict=True)
            # Distances are rounded, so without some spread many dots would be one.
            heights = [row + 0.36 * ((0.5 + place * _GOLDEN) % 1 - 0.5) for place in range(len(far))]
            sizes = [8 + 110 * (own - 1) / max(*times, 10) for own in times]
            axes.scatter(far, heights, sizes, color=ACCENT, alpha=0.45, linewidths=0, clip_on=False)
            low, median, high = one.quartiles or ()
            axes.barh(row, high - low, 0.5, low, fill=False, edgecolor=INK, linewidth=0.7)
            axes.vlines(median, row - 0.25, row + 0.25, color=INK, linewidth=2)
            for end, height in ((min(far), row - 0.3), (max(far), row + 0.42)):
                word = next(word for own, _, word in placed if own == end)
                side = "left" if end < 0.1 else "right" if end > 0.9 else "center"
                axes.text(end, height, f" {word} ", ha=side, size=8)
        axes.set_yticks(range(len(shown)), [one.slot.replace(" ", "\n") for one in shown])
        axes.set_xlim(0, max(1, *(filler.distance or 0 for one in shown for filler in one.fillers)))
        axes.set(ylim=(len(shown) - 0.45, -0.55), xlabel="Cosine distance from the centroid")

    return chart(draw, width=4.6, height=0.7 + 0.8 * len(shown)) if shown else None
