"""Rebuild the bundled model: `python -m scripts.build_model [DATA]`. The same data gives the same file."""

import logging
import sys
from collections.abc import Iterable
from pathlib import Path

import phanloai
from phanloai.model.model import BUNDLED
from scripts.corpora import DATA, Row, older_news, read

SETTINGS = phanloai.Settings(features=180_000)


def examples(modern: Iterable[Row], older: Iterable[Row]) -> list[tuple[str, str, str]]:
    """Text, topic and group.

    The few modern articles that have their title count twice, since they alone show today's headlines. The older news
    is one group: its years set it apart more than its outlets do.
    """
    repeated = [row for row in modern for _ in range(2 if row.title else 1)]
    return [(row.text, row.label, row.outlet) for row in repeated] + [(row.text, row.label, "vntc") for row in older]


def main() -> None:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else DATA
    model = phanloai.train(examples(read("modern", folder), older_news(folder)), SETTINGS)
    model.save(BUNDLED)
    print(f"{model} {model.fingerprint}, {BUNDLED.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
