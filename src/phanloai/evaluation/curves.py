"""Macro F1 against the number of features or of articles, as figures for a paper and for a phone."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from phanloai.evaluation.figures import PHONE_INCHES
from phanloai.evaluation.grid import describe, varying
from phanloai.evaluation.results import Comparison, Row
from phanloai.output.language import Wording
from phanloai.settings import CHOICES

Panel = dict[str, list[Row]]
"""Each curve's name and points."""

# Okabe and Ito's colours. A marker and a dash of its own tell each curve apart in grey too.
_COLOURS = ("#E69F00", "#56B4E9", "#009E73", "#0072B2", "#CC79A7", "#777777", "#000000", "#D55E00")
_SYSTEM_COLOURS = ("#000000", "#B00020", "#5B2C91", "#6B7A00")
_DASHES = ("--", ":", "-.", "-", (0, (5, 1)), ":", "--", "-")
_STYLES = [{"color": c, "marker": m, "linestyle": d} for c, m, d in zip(_COLOURS, "v^soX*PD", _DASHES, strict=True)]
MOST_PANELS, MOST_RANKED = 12, 20
CLOSE_UP = 0.08
"""How far below the best score a close-up reaches."""


def score_figures(comparison: Comparison, wording: Wording, is_narrow: bool = False) -> dict[str, Figure]:
    """`curves`, which with one count of features is a ranking; `curves-top` where weak settings flatten the rest;
    and `learning-curve` where there is one.
    """
    rows, figures = comparison.settings, {}
    if "features" in varying(rows):
        panels, scores = _panels(rows, wording), [row["macro_f1"] for row in rows]
        figures["curves"] = _curves(panels, comparison.systems, wording, is_narrow)
        if max(scores) - min(scores) > 2 * CLOSE_UP:
            figures["curves-top"] = close_up = _curves(panels, comparison.systems, wording, is_narrow)
            top = min(comparison.ranked[0]["macro_f1"], max(scores) + CLOSE_UP) + CLOSE_UP / 10
            close_up.axes[0].set_ylim(100 * (max(scores) - CLOSE_UP), 100 * top)
    else:
        figures["curves"] = _ranking(comparison, wording, is_narrow)
    if comparison.learning_curve:
        figures["learning-curve"] = _learning_curve(comparison.learning_curve, wording, is_narrow)
    return figures


def _panels(rows: Sequence[Row], wording: Wording) -> dict[str, Panel]:
    """A curve per method, and a panel for each combination of the other axes. With one method, those are the curves."""
    differing = varying(rows)
    others = [axis for axis in differing if axis not in ("select", "features")]
    variants = {describe(row, others) for row in rows}
    by_method = "select" in differing or not 1 < len(variants) <= len(_STYLES)
    panels: dict[str, Panel] = {}
    for row in rows:
        method, variant = row["select"], describe(row, others, wording)
        title, curve = (variant, method) if by_method else (f"{wording.say('chọn bằng', 'select')} {method}", variant)
        panels.setdefault(title, {}).setdefault(curve, []).append(row)
    peaks = {title: max(row["macro_f1"] for curve in one.values() for row in curve) for title, one in panels.items()}
    shown = sorted(peaks, key=peaks.__getitem__, reverse=True)[:MOST_PANELS]
    return {title: panel for title, panel in panels.items() if title in shown}


def _curves(panels: dict[str, Panel], systems: Sequence[Row], wording: Wording, is_narrow: bool) -> Figure:
    """A user's system has no count of features, so it is a level line in every panel."""
    names = list(dict.fromkeys(name for panel in panels.values() for name in panel))
    styles = dict(zip(CHOICES["select"] if names[0] in CHOICES["select"] else names, cycle(_STYLES)))
    columns = 1 if is_narrow else 2 if len(panels) == 4 else min(len(panels), 3)
    lines = math.ceil(len(panels) / columns)
    size = (PHONE_INCHES, 2.5 * lines) if is_narrow else (max(6, 0.6 + 3.1 * columns), 0.4 + 3 * lines)
    figure = Figure(figsize=size, layout="constrained")
    grid = figure.subplots(lines, columns, sharex=True, sharey=True, squeeze=False)
    handles = {}
    for axes, (title, panel) in zip(grid.flat, panels.items(), strict=False):
        for name, points in panel.items():
            handles[name] = _plot(axes, points, "features_kept", styles[name])
        for system, colour in zip(systems, cycle(_SYSTEM_COLOURS)):
            level = axes.axhline(100 * system["macro_f1"], color=colour, linewidth=2.5, alpha=0.45)
            handles[system["classifier"]] = level
        axes.set_title(textwrap.fill(title, 38), fontsize=10)
        _label_axes(axes, wording.say("Số đặc trưng", "Features kept"), wording)
    for axes in grid.flat[len(panels) :]:
        axes.remove()
    for axes in grid[:, 0]:
        axes.set_ylabel("Macro F1 (%)")
    _add_legend(figure, handles, "upper" if is_narrow else "lower")
    return figure


def _learning_curve(rows: Sequence[Row], wording: Wording, is_narrow: bool) -> Figure:
    figure = Figure(figsize=(PHONE_INCHES, 2.6) if is_narrow else (6, 3.4), layout="constrained")
    axes = figure.subplots(subplot_kw={"ylabel": "Macro F1 (%)"})
    handles = {
        name: _plot(axes, [row for row in rows if row["classifier"] == name], "training_articles", style)
        for name, style in zip(dict.fromkeys(row["classifier"] for row in rows), cycle(_STYLES[3:] + _STYLES[:3]))
    }
    _label_axes(axes, wording.say("Số bài huấn luyện", "Training articles"), wording)
    _add_legend(figure, handles, "lower")
    return figure


def _plot(axes: Axes, points: Sequence[Row], count: str, style: Mapping[str, Any]) -> Any:
    points = sorted(points, key=lambda row: row[count])
    counts, scores = [row[count] for row in points], [100 * row["macro_f1"] for row in points]
    if spreads := _spreads(points):
        axes.errorbar(counts, scores, spreads, fmt="none", ecolor=style["color"], elinewidth=0.7)
    return axes.plot(counts, scores, linewidth=1.4, markersize=4.5, **style)[0]


def _add_legend(figure: Figure, handles: Mapping[str, Any], side: str) -> None:
    """In as many columns as fit. The figure grows to make room for it."""
    width, height = figure.get_size_inches()
    names = [textwrap.fill(name, 40) for name in handles]
    across = max(1, int(width / (0.55 + 0.07 * min(40, max(map(len, names))))))
    lines = math.ceil(sum(name.count("\n") + 1 for name in names) / across)
    figure.set_size_inches(width, height + 0.1 + 0.2 * lines)
    options: dict[str, Any] = {"loc": f"outside {side} center", "frameon": False, "fontsize": 9, "columnspacing": 1}
    legend = figure.legend(list(handles.values()), [""] * len(names), ncols=math.ceil(len(names) / lines), **options)
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set(text=name, parse_math=False)


def _label_axes(axes: Axes, counted: str, wording: Wording) -> None:
    axes.set(xscale="log", xlabel=counted)
    low, high = axes.dataLim.intervalx
    axes.xaxis.set_major_locator(LogLocator(subs=(1,) if high > 100 * low else (1, 2, 5)))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda count, _: _short(count, wording)))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.tick_params(labelsize=9, labelbottom=True)
    _style_axes(axes, axes.yaxis, wording)


def _style_axes(axes: Axes, score_axis: Axis, wording: Wording) -> None:
    score_axis.set_major_formatter(FuncFormatter(lambda score, _: wording.number(score, "g")))
    axes.grid(color="0.9", linewidth=0.6)
    axes.spines[["top", "right"]].set_visible(False)


def _ranking(comparison: Comparison, wording: Wording, is_narrow: bool) -> Figure:
    shown = comparison.leading(MOST_RANKED)
    names = [textwrap.fill(comparison.name(row, wording), 22 if is_narrow else 45) for row in shown]
    line = max(0.36, 0.06 + 0.15 * max(name.count("\n") + 1 for name in names))
    figure = Figure(figsize=(PHONE_INCHES if is_narrow else 6.5, 1 + line * len(shown)), layout="constrained")
    axes = figure.subplots()
    scores = [100 * row["macro_f1"] for row in shown]
    axes.errorbar(scores, range(len(shown)), xerr=_spreads(shown), fmt="o", color=_COLOURS[3], elinewidth=0.9)
    axes.set_yticks(range(len(shown)), names, fontsize=9, parse_math=False)
    axes.set(xlabel="Macro F1 (%)", ylim=(len(shown) - 0.5, -0.5))
    _style_axes(axes, axes.xaxis, wording)
    return figure


def _spreads(rows: Sequence[Row]) -> list[float] | None:
    return None if rows[0]["macro_f1_sd"] is None else [100 * row["macro_f1_sd"] for row in rows]


def _short(count: float, wording: Wording) -> str:
    unit, suffix = (1e6, wording.say("tr", "M")) if count >= 1e6 else (1e3, "k") if count >= 1e3 else (1, "")
    return wording.number(count / unit, "g") + suffix
