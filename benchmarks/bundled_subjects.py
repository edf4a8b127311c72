"""The bundled subjects against VnExpress's sub-sections: `python -m benchmarks.bundled_subjects [accuracy] [speed]`.

The subjects are learnt again without a third of the articles that have a sub-section, and scored on that third.
Settings were chosen by cross-validation on the other two.
"""

import re
import sys
import tempfile
import time
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.metrics import precision_recall_fscore_support

import phanloai
from scripts.bundled_subjects import SUBSECTIONS, has_subsection, learn_bundled_subjects
from scripts.corpora import read

_BYLINE = re.compile(r"(?<=[.!?\"”])\s+[^.!?]{1,80}$")


def identities(row):
    """Two crawls of one article may differ in spaces, in the title or in whether the lead is part of the body."""
    title, body = ("".join(filter(str.isalpha, text.lower())) for text in (row.title, row.body))
    return {title, body[:100], body[-150:-50]} - {""}


def split(rows):
    """A byline would give the sub-section away, so nothing is learnt from one."""
    test = [row for row in rows if has_subsection(row) and zlib.crc32(row.title.encode()) % 3 == 0]
    left_out = set().union(*map(identities, test))
    others = [row for row in rows if left_out.isdisjoint(identities(row))]
    return [replace(row, body=row.body[:-120] + _BYLINE.sub("", row.body[-120:])) for row in others], test


def scores(model, texts, test):
    """[subject, (precision, recall, F1, articles)]"""
    truths = [[row.subsection in names for names in SUBSECTIONS.values()] for row in test]
    given = [[label in one.subjects for label in SUBSECTIONS] for one in model.classify(texts)]
    return np.transpose(precision_recall_fscore_support(truths, given, zero_division=0))


def accuracy():
    training, test = split(read("recent") + read("modern"))
    start = time.process_time()
    model = phanloai.load().with_subjects(learn_bundled_subjects(training))
    print(f"Learnt from {len(training):,} rows in {time.process_time() - start:.0f} s. Left out: {len(test):,}.\n")
    articles, titles = (scores(model, [getattr(row, part) for row in test], test) for part in ("text", "title"))
    print("| Subject | articles | precision | recall | F1 | F1 from the title alone |\n" + "|---" * 6 + "|")
    for label, (precision, recall, f1, count), title in zip(SUBSECTIONS, articles, titles[:, 2], strict=True):
        print(f"| {label} | {count:.0f} | {precision:.2f} | {recall:.2f} | {f1:.2f} | {title:.2f} |")
    print(
        "| mean | | " + " | ".join(f"{mean:.3f}" for mean in (*articles.mean(axis=0)[:3], titles[:, 2].mean())) + " |"
    )


def speed(repeats=9):
    """The bundled model without its subjects and with them, in turn. Each figure is the least CPU time."""
    rows, bundled = read("fortnight"), phanloai.load()
    models = bundled.with_subjects(()), bundled
    articles, titles = [row.text for row in rows if row.body], [row.title for row in rows]
    with tempfile.TemporaryDirectory() as scratch:
        files = {model: Path(scratch, f"{place}.model") for place, model in enumerate(models)}
        for model, file in files.items():
            model.save(file)
        jobs = {
            "an article, µs": (1e6 / len(articles), lambda model: model.classify(articles)),
            "a title, µs": (1e6 / len(titles), lambda model: model.classify(titles)),
            "an article a call, µs": (1e6 / len(articles), lambda model: [model.classify([one]) for one in articles]),
            "a title a call, µs": (1e6 / len(titles), lambda model: [model.classify([one]) for one in titles]),
            "load and first prediction, ms": (1e3, lambda model: phanloai.load(files[model]).classify(titles[:1])),
        }
        for name, (scale, job) in jobs.items():
            without, with_them = scale * np.min([[seconds(job, one) for one in models] for _ in range(repeats)], axis=0)
            print(f"{name}: {without:.1f} → {with_them:.1f} ({with_them / without - 1:+.0%})")


def seconds(job, model):
    start = time.process_time()
    job(model)
    return time.process_time() - start


if __name__ == "__main__":
    for part in sys.argv[1:] or ("accuracy", "speed"):
        {"accuracy": accuracy, "speed": speed}[part]()
