"""Rebuild the bundled model: `python -m scripts.build_model [DATA]`. The same data gives the same file."""

import logging
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

import phanloai
from phanloai.model.calibration import fit_log_inverse_temperatures
from phanloai.model.model import BUNDLED, Model
from phanloai.text.word_lists import parse_stopwords
from scripts.bundled_subjects import learn_bundled_subjects
from scripts.cleaning import cleaned
from scripts.corpora import DATA, Row, older_news, read
from scripts.news_examples import examples

STOPWORDS = parse_stopwords("""
    và, thì, là, mà, nhưng, của, cho, với, về, ở, tại, trong, trên, sau, từ, đến, vào, ra, theo, để, như
    đã, sẽ, cũng, lại, có, được, bị, các, những, một, này, đó, khi
    ảnh, minh họa, pv, ctv, dân trí, vnexpress, vietnamnet, ttxvn, znews, vtv, getty, images, shutterstock
""")
"""The commonest grammatical words, and credits. With this many articles, the other stop words tell a little."""
SETTINGS = phanloai.Settings(kind="articles", features=220_000, stopwords=STOPWORDS, calibrate=False)


def is_later(row: Row) -> bool:
    """Whether it is of the last months of its crawl. One large crawl has no dates: a quarter of it is taken."""
    if row.source == "dantri-vnexpress-2024":
        return row.draw % 4 == 0
    return row.date >= ("2025-12" if row.source.startswith("dantri-titles") else "2025-11")


def is_for_tuning(row: Row) -> bool:
    """Half of the held-out articles guide the settings and the confidence. The other half gives the figures."""
    return row.draw // 4 % 2 == 0


def train_without(rows: Sequence[Row], held_out: Sequence[Row]) -> Model:
    """The topics, from the cleaned `rows` but for any copy of the held-out articles."""
    copies = {row.identity for row in held_out}
    return phanloai.train(examples([row for row in rows if row.identity not in copies]), SETTINGS)


def views(rows: Sequence[Row]) -> dict[str, list[tuple[str, str]]]:
    """Text and label of the articles: whole, cut to their first 50 syllables, and as headlines."""
    return {
        "articles": [(row.text, row.label) for row in rows if row.body],
        "openings": [(" ".join(row.text.split()[:50]), row.label) for row in rows if row.body or row.lead],
        "headlines": [(row.title, row.label) for row in rows if row.title],
    }


def calibrated(model: Model, stand_in: Model, later: Sequence[Row]) -> Model:
    """`model`, as sure of itself as `stand_in` may be of `later` articles, which that has not seen."""
    seen = views([row for row in later if is_for_tuning(row)])
    halves = [
        (" ".join(words[: len(words) // 2]), label) for text, label in seen["headlines"] if (words := text.split())
    ]
    texts, labels = zip(*(pair for view in (*seen.values(), halves) for pair in view), strict=True)
    batch = stand_in.predictor.score(list(texts))
    truths, scored = np.array([stand_in.topics.index(label) for label in labels]), batch.known > 0
    parameters = model.parameters
    fitted = fit_log_inverse_temperatures(
        batch.scores[scored], batch.known[scored], truths[scored], parameters.constants
    )
    return Model(replace(model.settings, calibrate=True), replace(parameters, log_inverse_temperatures=fitted))


def main() -> None:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else DATA
    crawled = read("recent", folder) + read("modern", folder)
    news, older = cleaned(crawled), older_news(folder)
    later = [row for row in crawled if row.label and is_later(row)]
    model = calibrated(train_without(news + older, []), train_without(news + older, later), later)
    model = model.with_subjects(learn_bundled_subjects(news))
    model.save(BUNDLED)
    print(f"{model} {model.fingerprint}, {BUNDLED.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
