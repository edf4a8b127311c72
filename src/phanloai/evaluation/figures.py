"""The confusion matrix as a picture, and how figures are saved."""

import io
import os
import warnings
from typing import Any, BinaryIO

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from phanloai.atomic import replacing
from phanloai.evaluation.metrics import Confusion
from phanloai.output.formats import PICTURE_FORMATS, format_of
from phanloai.output.language import ENGLISH, Wording
from phanloai.output.terminal import printable
from phanloai.topics import TopicRegistry

MOST_NUMBERED = 40
"""With more topics than this, cells show their colour alone."""
PHONE_INCHES = 3.6
"""A figure this wide fills a phone's screen, and its text has about the size of the page's small print."""
_MOST_NUMBERED_ON_A_PHONE = 15


def confusion_figure(
    confusion: Confusion, topics: TopicRegistry, title: str = "", wording: Wording = ENGLISH
) -> Figure:
    """A row for each true topic. A cell's number counts articles; its colour is their share of the row."""
    rows, columns, counts = confusion.shown()
    table = np.array(counts)
    shares = table / table.sum(axis=1, keepdims=True)
    cell = min(0.46, 18 / len(columns))
    figure = Figure(figsize=(3.6 + cell * len(columns), 2.4 + cell * len(rows)), layout="compressed")
    axes = figure.subplots()
    image = axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    style: dict[str, Any] = {"parse_math": False, "fontsize": min(10, 55 * cell)}
    axes.set_yticks(range(len(rows)), [_tick(label, topics, wording) for label in rows], **style)
    ticks = [_tick(label, topics, wording) for label in columns]
    axes.set_xticks(range(len(columns)), ticks, rotation=45, ha="right", rotation_mode="anchor", **style)
    axes.set(xlabel=wording.say("Dự đoán", "Predicted"), ylabel=wording.say("Nhãn đúng", "True"))
    axes.set_title(printable(title), parse_math=False)
    if len(columns) <= MOST_NUMBERED:
        size = min(9, 42 / len(str(table.max())))
        for row, column in np.argwhere(table):
            colour = "white" if shares[row, column] > 0.55 else "black"
            axes.text(column, row, str(table[row, column]), ha="center", va="center", color=colour, fontsize=size)
    share = wording.say("Tỉ lệ trong hàng", "Share of the row")
    figure.colorbar(image, label=share, format=PercentFormatter(1), shrink=0.8)
    return figure


def narrow_confusion_figure(confusion: Confusion, topics: TopicRegistry, wording: Wording) -> Figure:
    """For a phone. Columns have their topics' numbers, and cells the percentage of the row, as those are short."""
    rows, columns, counts = confusion.shown()
    shares = np.array(counts) / np.sum(counts, axis=1, keepdims=True)
    line = min(0.24, 24 / len(rows))
    figure = Figure(figsize=(PHONE_INCHES, 0.8 + line * len(rows)), layout="constrained")
    axes = figure.subplots()
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto", interpolation="none")
    names = [f"{_tick(label, topics, wording, 12)} {columns.index(label) + 1}" for label in rows]
    axes.set_yticks(range(len(rows)), names, parse_math=False, fontsize=min(8, 55 * line))
    ticks = range(0, len(columns), 1 + (len(columns) - 1) // _MOST_NUMBERED_ON_A_PHONE)
    axes.set_xticks(ticks, [str(tick + 1) if columns[tick] else "–" for tick in ticks], fontsize=7.5)
    axes.tick_params(length=0, pad=2)
    caption = wording.say(
        "Hàng: nhãn đúng. Cột: chủ đề dự đoán, theo số.\nÔ: phần trăm của hàng.",
        "Rows: true topic. Columns: predicted, by number.\nCells: percentage of the row.",
    )
    no_topic = wording.say(" –: không có chủ đề.", " –: no topic.") if None in columns else ""
    figure.supxlabel(caption + no_topic, fontsize=8.5)
    if len(columns) <= _MOST_NUMBERED_ON_A_PHONE:
        for row, column in np.argwhere(shares > 0.005):
            text, colour = f"{100 * shares[row, column]:.0f}", "white" if shares[row, column] > 0.55 else "black"
            size = 6 if len(text) > 2 and len(columns) > 10 else 8
            axes.text(column, row, text, ha="center", va="center", color=colour, fontsize=size)
    return figure


def save_figure(figure: Figure, path: str | os.PathLike[str]) -> None:
    """Write PNG, SVG or PDF, atomically. A PDF embeds TrueType, as journals ask."""
    chosen = format_of(os.fspath(path), PICTURE_FORMATS)
    with replacing(path) as file:
        _render(figure, file, format=chosen, bbox_inches="tight")


def as_svg(figure: Figure) -> bytes:
    """At exactly the figure's size."""
    _render(figure, file := io.BytesIO(), format="svg")
    return file.getvalue()


def _render(figure: Figure, file: BinaryIO, **options: Any) -> None:
    with rc_context({"pdf.fonttype": 42}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure.savefig(file, dpi=150, **options)


def _tick(label: str | None, topics: TopicRegistry, wording: Wording, longest: int = 30) -> str:
    name = wording.say("(không có chủ đề)", "(no topic)") if label is None else printable(topics.name(label))
    return name if len(name) <= longest else name[: longest - 1] + "…"
