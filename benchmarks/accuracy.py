"""Accuracy and calibration: `python -m benchmarks.accuracy [PART…]`, with the labelled news in ../shared/data.

Settings are chosen with `outlets --half tuning` and on VNTC's training splits. `official` is for the final figure.
"""

import argparse
from collections import defaultdict

import numpy as np

import phanloai
from benchmarks.peers import classifiers
from phanloai.text.spelling import strip_diacritics
from scripts.corpora import read

HALVES = {"tuning": (0,), "other": (1,), "both": (0, 1)}


def accuracy(predicted, rows):
    return 100 * np.mean([topic == row.label for topic, row in zip(predicted, rows, strict=True)])


def calibration_error(predictions, labels):
    """Expected calibration error over 15 bins of equal width, among the texts that got a topic."""
    scored = [(one.confidence, one.topic == label) for one, label in zip(predictions, labels, strict=True) if one.topic]
    confidence, right = np.array(scored).T
    return np.abs(np.bincount(np.minimum(confidence * 15, 14).astype(int), confidence - right)).sum() / len(scored)


def views(rows):
    """The same articles whole, cut to 50 syllables, and as titles alone."""
    titled = [row for row in rows if row.title]
    yield "whole", rows, [row.text for row in rows]
    yield "first 50", rows, [" ".join(row.text.split()[:50]) for row in rows]
    if titled:
        yield "titles", titled, [row.title for row in titled]


def measure(name, model, view, rows, texts):
    predictions = model.classify(texts)
    yield (view, name), accuracy([one.topic for one in predictions], rows)
    yield (
        (view, f"{name}, no diacritics"),
        accuracy([one.topic for one in model.classify(map(strip_diacritics, texts))], rows),
    )
    yield (view, f"{name}, calibration error × 100"), 100 * calibration_error(predictions, [row.label for row in rows])


def show(title, columns, table):
    print(f"\n| {title} | " + " | ".join(columns) + " | mean |\n" + "|---" * (len(columns) + 2) + "|")
    for key, cells in table.items():
        values = [f"{cells[column]:.2f}" if column in cells else "" for column in columns]
        print(f"| {': '.join(key)} | " + " | ".join(values) + f" | {np.mean(list(cells.values())):.2f} |", flush=True)


def outlets(options):
    """Leave out one outlet at a time, over the topics that the others have."""
    modern, table = read("modern"), defaultdict(dict)
    names = sorted({row.outlet for row in modern})
    for outlet in names:
        training = [row for row in modern if row.outlet != outlet]
        texts, labels = [row.text for row in training], [row.label for row in training]
        topics = set(labels)
        held = [row for row in modern if row.outlet == outlet and row.label in topics]
        held = [row for row in held if row.draw % 2 in HALVES[options.half]]
        models = {
            "phanloai": phanloai.train((row.text, row.label, row.outlet) for row in training),
            "phanloai, not told the outlets": phanloai.train(zip(texts, labels, strict=True)),
        }
        peers = (
            {} if options.alone else classifiers.underthesea(texts, labels) | classifiers.scikit_learn(texts, labels)
        )
        for view, rows, shown in views(held):
            for name, model in models.items():
                for key, value in measure(name, model, view, rows, shown):
                    table[key][outlet] = value
            for name, predict in peers.items():
                table[view, name][outlet] = accuracy(predict(shown), rows)
    show("Outlet left out", names, dict(sorted(table.items(), key=lambda item: item[0][0], reverse=True)))


def small(options):
    """A few articles a topic, five draws each, scored on 3,000 other articles of the same corpus."""
    table, sizes = defaultdict(dict), (5, 20, 100)
    for name in ("modern", "vntc10-train"):
        rows = sorted(read(name), key=lambda row: row.draw)
        held, by_topic = rows[:3000], defaultdict(list)
        for row in rows[3000:]:
            by_topic[row.label].append(row)
        for size in sizes:
            scores = defaultdict(list)
            for seed in range(5):
                random = np.random.default_rng(seed)
                training = [some[place] for some in by_topic.values() for place in random.permutation(len(some))[:size]]
                texts, labels = [row.text for row in training], [row.label for row in training]
                predictions = phanloai.train(zip(texts, labels, strict=True)).classify([row.text for row in held])
                scores["phanloai"].append(accuracy([one.topic for one in predictions], held))
                scores["phanloai, calibration error × 100"].append(
                    100 * calibration_error(predictions, [row.label for row in held])
                )
                peer = classifiers.scikit_learn(texts, labels)["MultinomialNB"]
                scores["MultinomialNB"].append(accuracy(peer([row.text for row in held]), held))
            for who, values in scores.items():
                table[name, who][str(size)] = np.mean(values)
    show("Articles a topic", [str(size) for size in sizes], table)


def official(options):
    """VNTC's own test splits."""
    table, names = defaultdict(dict), ("vntc10", "vntc27")
    variants = {
        "default": {},
        "--keep nouns": {"keep": "nouns"},
        "--classifier multinomial-nb": {"classifier": "multinomial-nb"},
    }
    for name in names:
        training, rows = read(f"{name}-train"), read(f"{name}-test")
        texts, labels, shown = [row.text for row in training], [row.label for row in training], [r.text for r in rows]
        for variant, settings in variants.items():
            model = phanloai.train(zip(texts, labels, strict=True), phanloai.Settings(**settings))
            for key, value in measure(variant, model, "phanloai", rows, shown):
                table[key][name] = value
        if not options.alone:
            table["peer", "underthesea"][name] = accuracy(
                classifiers.underthesea(texts, labels)["underthesea"](shown), rows
            )
    show("Official split", names, table)


def main():
    parts = {part.__name__: part for part in (outlets, small, official)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--half", choices=HALVES, default="both", help="which of an outlet's articles are scored")
    parser.add_argument("--alone", action="store_true", help="without the peers")
    options = parser.parse_args()
    for name in options.parts or parts:
        parts[name](options)


if __name__ == "__main__":
    main()
