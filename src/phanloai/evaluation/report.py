"""A comparison as a folder: its tables, its figures and a page that needs no other file."""

import base64
import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from phanloai.atomic import replacing
from phanloai.evaluation.grid import AXES, COUNTING_AXES, describe, varying
from phanloai.evaluation.latex import latex_table
from phanloai.evaluation.results import Comparison
from phanloai.evaluation.significance import LEVEL
from phanloai.evaluation.tables import write_tables
from phanloai.evaluation.wording import method, p_value
from phanloai.output.language import Wording
from phanloai.output.pages import page_templates
from phanloai.progress import log
from phanloai.strings import tidy, utf8
from phanloai.topics import TopicRegistry

_OPTIONAL_FIGURES = ("curves-top", "learning-curve")


def write_report(
    comparison: Comparison, output: str | os.PathLike[str], wording: Wording, texts: Sequence[str]
) -> None:
    """Write the tables, then the figures as SVG and PNG, then report.html. `texts` go into articles.csv."""
    folder = Path(output)
    write_tables(comparison, folder, texts)
    with replacing(folder / "results.tex") as file:
        file.write(utf8(latex_table(comparison, wording)))
    if (done := len(comparison.settings)) < comparison.planned:
        log.info("Kept the finished settings, %d of %d, in %s.", done, comparison.planned, folder)
    page = _page(comparison, _draw(comparison, folder, wording), wording)
    with replacing(folder / "report.html") as file:
        file.write(utf8(page))


def _draw(comparison: Comparison, folder: Path, wording: Wording) -> dict[str, list[str]]:
    """Save each figure, and give its SVG in base 64: as it was saved, and as it is drawn for a phone."""
    from phanloai.evaluation.curves import score_figures
    from phanloai.evaluation.figures import as_svg, confusion_figure, narrow_confusion_figure, save_figure

    confusion, topics = comparison.best.confusion, TopicRegistry()
    wide = score_figures(comparison, wording) | {"confusion": confusion_figure(confusion, topics, wording=wording)}
    narrow = score_figures(comparison, wording, is_narrow=True)
    narrow["confusion"] = narrow_confusion_figure(confusion, topics, wording)
    for suffix in ("svg", "png"):
        for name in _OPTIONAL_FIGURES:
            (folder / f"{name}.{suffix}").unlink(missing_ok=True)  # one left by an earlier run would mislead
        for name, figure in wide.items():
            save_figure(figure, folder / f"{name}.{suffix}")
    return {
        name: [base64.b64encode(svg).decode() for svg in ((folder / f"{name}.svg").read_bytes(), as_svg(narrow[name]))]
        for name in wide
    }


def _page(comparison: Comparison, pictures: dict[str, list[str]], wording: Wording) -> str:
    pages = page_templates(Path(__file__).parent)
    pages.filters |= {
        "number": wording.number,
        "percent": wording.percent,
        "p_value": partial(p_value, wording=wording),
        "topic": lambda label: tidy(TopicRegistry().name(label)),
        "describe": partial(describe, wording=wording),
        "name": partial(comparison.name, wording=wording),
    }
    return pages.get_template("report.html").render(
        comparison=comparison,
        language=wording.language,
        say=wording.say,
        method=method(comparison, wording),
        cautions=comparison.cautions_in(wording),
        pictures=pictures,
        axes=AXES,
        has_curves="features" in varying(comparison.settings),
        words=_words(comparison, wording),
        level=LEVEL,
    )


def _words(comparison: Comparison, wording: Wording) -> dict[str, dict[str, list[str]]]:
    """For each way of counting, each method's first terms. The best setting's way comes first."""
    words: dict[str, dict[str, list[str]]] = {describe(comparison.best.row, COUNTING_AXES, wording): {}}
    for row, first in zip(comparison.settings, comparison.words, strict=False):
        words.setdefault(describe(row, COUNTING_AXES, wording), {})[row["select"]] = first
    return words
