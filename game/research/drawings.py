"""The room's charts. Drawing takes longer than counting a small game, so the last few are kept."""

from datetime import date, timedelta
from functools import lru_cache, partial
from itertools import accumulate
from typing import TYPE_CHECKING

from game.charts import ACCENT, INK, RULE, TONES, chart
from game.dataset.agreement import Agreement
from game.dataset.calibration import Band

if TYPE_CHECKING:
    from matplotlib.axes import Axes

KEPT = 16

Daily = tuple[tuple[date, int], ...]

# A small figure has large letters, which a phone can still show.
_chart = partial(chart, width=4.6, height=2.5)


@lru_cache(KEPT)
def growth(votes: Daily, pairs: Daily) -> str:
    """Running totals, from how many came on each day."""
    days = sorted({day for day, _ in votes + pairs})
    start = days[0] - timedelta(days[0] > date.min)

    def draw(axes: "Axes") -> None:
        from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, DayLocator

        for name, daily, colour, line in (
            ("Votes", dict(votes), ACCENT, "-"),
            ("Pairs", dict(pairs), INK, "--"),
        ):
            # Nothing came on the days between, so the line stays level until the eve of the next.
            points = sorted({start, *days, *(day - timedelta(1) for day in days[1:])})
            totals = list(accumulate(daily.get(day, 0) for day in points))
            axes.plot(points, totals, line, color=colour, label=f"{name}: {totals[-1]:,}")  # type: ignore[arg-type]
        locator = DayLocator() if (days[-1] - start).days < 7 else AutoDateLocator(minticks=3, maxticks=6)  # type: ignore[no-untyped-call]
        axes.xaxis.set_major_locator(locator)
        axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]
        axes.locator_params(axis="y", integer=True, nbins=5)
        axes.yaxis.set_major_formatter("{x:,.0f}")
        axes.margins(x=0)
        axes.set_ylim(bottom=0)
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, borderpad=0)

    return _chart(draw)


@lru_cache(KEPT)
def labels(counts: tuple[tuple[str, int], ...]) -> str:
    names, sizes = zip(*counts, strict=True)

    def draw(axes: "Axes") -> None:
        bars = axes.barh(names, sizes, color=[TONES.get(name, RULE) for name in names], height=0.6)
        axes.bar_label(bars, [f"{size:,} ({size / sum(sizes):.0%})" for size in sizes], padding=4)
        axes.set_xlim(0, max(sizes) * 1.6)
        axes.xaxis.set_visible(False)
        axes.spines["bottom"].set_visible(False)
        axes.invert_yaxis()

    return _chart(draw)


@lru_cache(KEPT)
def alphas(groups: tuple[tuple[str, Agreement], ...]) -> str | None:
    """Each group's alpha with its interval; None if no group has one."""
    defined = [(name, each.alpha, each.alpha_interval) for name, each in groups if each.alpha is not None]

    def draw(axes: "Axes") -> None:
        for row, (name, alpha, interval) in enumerate(defined):
            colour = TONES.get(name, ACCENT)
            axes.plot(interval or (), [row, row] if interval else (), color=colour, linewidth=2)
            axes.plot(alpha, row, "o", color=colour, markerfacecolor=colour if interval else "none")
        axes.set_yticks(range(len(defined)), [name for name, _, _ in defined])
        axes.axvline(0, color=RULE, zorder=0)
        axes.set(xlim=(min(axes.get_xlim()[0], -0.05), 1.05), ylim=(len(defined) - 0.5, -0.5))
        axes.set_xlabel("Krippendorff’s α")

    return _chart(draw) if defined else None


@lru_cache(KEPT)
def reliability(bands: tuple[Band, ...]) -> str:
    def draw(axes: "Axes") -> None:
        most = max(band.items for band in bands)
        axes.plot((0, 1), (0, 1), "--", color=RULE, zorder=0)
        axes.scatter(
            [band.confidence for band in bands],
            [band.accuracy for band in bands],
            [15 + 200 * band.items / most for band in bands],
            color=ACCENT,
            clip_on=False,
        )
        axes.set(xlim=(0.2, 1), ylim=(0, 1), xlabel="Confidence", ylabel="Share right")

    return _chart(draw)
