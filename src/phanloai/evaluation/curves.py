"""Macro F1 against the number of features, as figures for a paper."""

import math
import textwrap
from collections.abc import Sequence
from itertools import cycle

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from phanloai.evaluation.grid import AXES, describe, varying
from phanloai.evaluation.results import Row
from phanloai.settings import CHOICES

Panel = dict[str, list[Row]]
"""Each curve's name and points."""

# Okabe and Ito's colours. A marker and a dash of its own tell each curve apart in grey too.
_COLOURS = ("#E69F00", "#56B4E9", "#009E73", "#0072B2", "#CC79A7", "#D55E00", "#000000", "#777777")
_DASHES = ("--", ":", "-.", "-", (0, (5, 1)), "-", "--", ":")
_STYLES = [{"color": c, "marker": m, "linestyle": d} for c, m, d in zip(_COLOURS, "v^soXDP*", _DASHES, strict=True)]
MOST_PANELS, MOST_RANKED = 12, 20
CLOSE_UP = 0.08
"""How far below the best score a close-up reaches."""


def score_figures(rows: Sequence[Row]) -> dict[str, Figure]:
    """`curves`, and `curves-top` where weak settings flatten the rest. With one count of features, a ranking."""
    if "features" not in varying(rows):
        return {"curves": _ranking(rows)}
    panels, scores = _panels(rows), [row["macro_f1"] for row in rows]
    figures = {"curves": _curves(panels)}
    if max(scores) - min(scores) > 2 * CLOSE_UP:
        figures["curves-top"] = _curves(panels, (100 * (max(scores) - CLOSE_UP), 100 * (max(scores) + CLOSE_UP / 10)))
    return figures


def _panels(rows: Sequence[Row]) -> dict[str, Panel]:
    """A curve per method, and a panel for each combination of the other axes. With one method, those are the curves."""
    differing = varying(rows)
    others = [axis for axis in differing if axis not in ("select", "features")]
    variants = {describe(row, others) for row in rows}
    by_method = "select" in differing or not 1 < len(variants) <= len(_STYLES)
    panels: dict[str, Panel] = {}
    for row in rows:
        method, variant = row["select"], describe(row, others)
        title, curve = (variant, method) if by_method else (f"select {method}", variant)
        panels.setdefault(title, {}).setdefault(curve, []).append(row)
    peaks = {title: max(row["macro_f1"] for curve in one.values() for row in curve) for title, one in panels.items()}
    shown = sorted(peaks, key=peaks.__getitem__, reverse=True)[:MOST_PANELS]
    return {title: panel for title, panel in panels.items() if title in shown}


def _curves(panels: dict[str, Panel], limits: tuple[float, float] | None = None) -> Figure:
    columns = 2 if len(panels) == 4 else min(len(panels), 3)
    lines = math.ceil(len(panels) / columns)
    figure = Figure(figsize=(max(6, 0.6 + 3.1 * columns), 0.8 + 3 * lines), layout="constrained")
    grid = figure.subplots(lines, columns, sharex=True, sharey=True, squeeze=False)
    names = list(dict.fromkeys(name for panel in panels.values() for name in panel))
    are_methods = names[0] in CHOICES["select"]
    styles = dict(zip(CHOICES["select"] if are_methods else names, cycle(_STYLES)))
    handles = {}
    for axes, (title, panel) in zip(grid.flat, panels.items(), strict=False):
        for name, points in panel.items():
            points = sorted(points, key=lambda row: row["features_kept"])
            counts, scores = [row["features_kept"] for row in points], [100 * row["macro_f1"] for row in points]
            (handles[name],) = axes.plot(counts, scores, linewidth=1.4, markersize=4.5, **styles[name])
            if spreads := _spreads(points):
                axes.errorbar(counts, scores, spreads, fmt="none", ecolor=styles[name]["color"], elinewidth=0.7)
        axes.set_title(textwrap.fill(title, 38), fontsize=10)
        _dress(axes, limits)
    for axes in grid.flat[len(panels) :]:
        axes.remove()
    for axes in grid[:, 0]:
        axes.set_ylabel("Macro F1 (%)")
    across = len(names) if are_methods else 2
    figure.legend(handles.values(), handles, loc="outside lower center", ncols=across, frameon=False, fontsize=9)
    return figure


def _dress(axes: Axes, limits: tuple[float, float] | None) -> None:
    axes.set(xscale="log", xlabel="Features kept")
    low, high = axes.dataLim.intervalx
    axes.xaxis.set_major_locator(LogLocator(subs=(1,) if high > 100 * low else (1, 2, 5)))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda count, _: _short(count)))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.tick_params(labelsize=9, labelbottom=True)
    axes.grid(color="0.9", linewidth=0.6)
    axes.spines[["top", "right"]].set_visible(False)
    if limits:
        axes.set_ylim(*limits)


def _ranking(rows: Sequence[Row]) -> Figure:
    shown = sorted(rows, key=lambda row: -row["macro_f1"])[:MOST_RANKED]
    figure = Figure(figsize=(6.5, 1 + 0.36 * len(shown)), layout="constrained")
    axes = figure.subplots()
    scores = [100 * row["macro_f1"] for row in shown]
    axes.errorbar(scores, range(len(shown)), xerr=_spreads(shown), fmt="o", color=_COLOURS[3], elinewidth=0.9)
    names = [textwrap.fill(describe(row, varying(rows) or AXES[:4]), 45) for row in shown]
    axes.set_yticks(range(len(shown)), names, fontsize=9)
    axes.set(xlabel="Macro F1 (%)", ylim=(len(shown) - 0.5, -0.5))
    axes.grid(color="0.9", linewidth=0.6)
    axes.spines[["top", "right"]].set_visible(False)
    return figure


def _spreads(rows: Sequence[Row]) -> list[float] | None:
    return None if rows[0]["macro_f1_sd"] is None else [100 * row["macro_f1_sd"] for row in rows]


def _short(count: float) -> str:
    return f"{count / 1e6:g}M" if count >= 1e6 else f"{count / 1e3:g}k" if count >= 1e3 else f"{count:g}"
