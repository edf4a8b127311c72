"""A comparison as a folder: two tables, its figures and a page that needs no other file."""

import base64
import os
from collections.abc import Sequence
from pathlib import Path

from phanloai.atomic import replacing
from phanloai.evaluation.grid import AXES, COUNTING_AXES, describe, varying
from phanloai.evaluation.results import Comparison, Row
from phanloai.evaluation.significance import LEVEL
from phanloai.output.formats import Field, write_records
from phanloai.output.pages import page_templates
from phanloai.progress import log
from phanloai.strings import tidy, utf8
from phanloai.topics import TopicRegistry


def write_report(comparison: Comparison, output: str | os.PathLike[str]) -> None:
    """Write results.csv, folds.csv, the figures as SVG and PNG, and report.html. The tables go first."""
    folder = Path(output)
    _write_table(folder / "results.csv", comparison.rows)
    _write_table(folder / "folds.csv", comparison.details)
    if len(comparison.rows) < comparison.planned:
        log.info("Kept the finished settings, %d of %d, in %s.", len(comparison.rows), comparison.planned, folder)
    page = _page(comparison, _draw(comparison, folder))
    with replacing(folder / "report.html") as file:
        file.write(utf8(page))


def _write_table(path: Path, rows: Sequence[Row]) -> None:
    with replacing(path) as file:
        write_records(file, "csv", list(map(Field, rows[0])), rows)


def _draw(comparison: Comparison, folder: Path) -> dict[str, str]:
    """Save each figure, and give its SVG in base 64."""
    from phanloai.evaluation.curves import score_figures
    from phanloai.evaluation.figures import confusion_figure, save_figure

    figures = score_figures(comparison.rows) | {
        "confusion": confusion_figure(comparison.best.confusion, TopicRegistry())
    }
    for suffix in ("svg", "png"):
        (folder / f"curves-top.{suffix}").unlink(missing_ok=True)  # an earlier run's would pass for this one's
        for name, figure in figures.items():
            save_figure(figure, folder / f"{name}.{suffix}")
    return {name: base64.b64encode((folder / f"{name}.svg").read_bytes()).decode() for name in figures}


def _page(comparison: Comparison, pictures: dict[str, str]) -> str:
    pages = page_templates(Path(__file__).parent)
    pages.filters |= {
        "count": "{:,}".format,
        "percent": lambda share: f"{100 * share:.2f}",
        "topic": lambda label: tidy(TopicRegistry().name(label)),
        "describe": describe,
    }
    differing = varying(comparison.rows)
    return pages.get_template("report.html").render(
        comparison=comparison,
        pictures=pictures,
        ranked=sorted(comparison.rows, key=lambda row: (-row["macro_f1"], row["features_kept"])),
        axes=AXES,
        columns=[axis for axis in AXES if axis in differing or axis in AXES[:4]],
        has_curves="features" in differing,
        words=_words(comparison),
        level=LEVEL,
    )


def _words(comparison: Comparison) -> dict[str, dict[str, list[str]]]:
    """For each way of counting, each method's first terms. The best setting's way comes first."""
    words: dict[str, dict[str, list[str]]] = {describe(comparison.best.row, COUNTING_AXES): {}}
    for row, first in zip(comparison.rows, comparison.words, strict=True):
        words.setdefault(describe(row, COUNTING_AXES), {})[row["select"]] = first
    return words
