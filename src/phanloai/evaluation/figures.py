"""The confusion matrix as a picture."""

import os
import warnings
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from phanloai.atomic import replacing
from phanloai.evaluation.metrics import Confusion
from phanloai.output.formats import PICTURE_FORMATS, format_of
from phanloai.output.terminal import printable
from phanloai.topics import TopicRegistry

MOST_NUMBERED = 40
"""With more topics than this, cells show their colour alone."""


def confusion_figure(confusion: Confusion, topics: TopicRegistry, title: str = "") -> Figure:
    """A row for each true topic. A cell's number counts articles; its colour is their share of the row."""
    rows, columns, counts = confusion.shown()
    table = np.array(counts)
    shares = table / table.sum(axis=1, keepdims=True)
    cell = min(0.46, 18 / len(columns))
    figure = Figure(figsize=(3.6 + cell * len(columns), 2.4 + cell * len(rows)), layout="compressed")
    axes = figure.subplots()
    image = axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    style: dict[str, Any] = {"parse_math": False, "fontsize": min(10, 55 * cell)}
    axes.set_yticks(range(len(rows)), [_tick(label, topics) for label in rows], **style)
    ticks = [_tick(label, topics) for label in columns]
    axes.set_xticks(range(len(columns)), ticks, rotation=45, ha="right", rotation_mode="anchor", **style)
    axes.set(xlabel="Predicted", ylabel="True")
    axes.set_title(printable(title), parse_math=False)
    if len(columns) <= MOST_NUMBERED:
        size = min(9, 42 / len(str(table.max())))
        for row, column in np.argwhere(table):
            colour = "white" if shares[row, column] > 0.55 else "black"
            axes.text(column, row, str(table[row, column]), ha="center", va="center", color=colour, fontsize=size)
    figure.colorbar(image, label="Share of the row", format=PercentFormatter(1), shrink=0.8)
    return figure


def save_figure(figure: Figure, path: str | os.PathLike[str]) -> None:
    """Write PNG, SVG or PDF, atomically. A PDF embeds TrueType, as journals ask."""
    chosen = format_of(os.fspath(path), PICTURE_FORMATS)
    with replacing(path) as file, rc_context({"pdf.fonttype": 42}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure.savefig(file, format=chosen, dpi=150, bbox_inches="tight")


def _tick(label: str | None, topics: TopicRegistry) -> str:
    name = "(no topic)" if label is None else printable(topics.name(label))
    return name if len(name) <= 30 else name[:29] + "…"
