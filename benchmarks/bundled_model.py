"""The bundled model's recipe on news that it has not seen: `python -m benchmarks.bundled_model [--beside MODEL]`.

It is trained on cleaned articles, and scores them as they were crawled.
"""

import argparse
from collections import Counter

import numpy as np

import phanloai
from benchmarks.accuracy import calibration_error
from phanloai.text.spelling import strip_diacritics
from scripts.build_model import calibrated, is_for_tuning, is_later, train_without, views
from scripts.cleaning import cleaned
from scripts.corpora import older_news, read
from scripts.news_examples import distinct, is_diplomacy

LEFT_OUT = (("znews", "kenh14"), ("tuoitre", "vtv"))


def figures(model, pairs):
    """Accuracy, calibration error, accuracy with the second topic, and the share of texts that have one."""
    texts, labels = zip(*pairs, strict=True)
    predictions = model.classify(texts)
    right = [
        (one.topic == label, label in one.also, bool(one.also)) for one, label in zip(predictions, labels, strict=True)
    ]
    first, second, share = 100 * np.mean(right, axis=0)
    return f"{first:.1f}", f"{calibration_error(predictions, labels):.3f}", f"{first + second:.1f}", f"{share:.0f}"


def report(name, model, rows, other):
    for view, pairs in views(distinct([row for row in rows if not is_for_tuning(row)])).items():
        if len(pairs) > 100:
            unaccented = figures(model, [(strip_diacritics(text), label) for text, label in pairs])[0]
            beside = figures(other, pairs)[:2] if other else ("", "")
            print("", name, view, len(pairs), *figures(model, pairs), unaccented, *beside, "", sep=" | ", flush=True)


def confusions(model, rows):
    pairs = list(zip(rows, model.classify([row.text for row in rows]), strict=True))
    sizes = Counter(row.label for row in rows)
    errors = Counter((row.label, one.topic) for row, one in pairs if one.topic != row.label)
    for label, topic in sorted(errors, key=lambda pair: -errors[pair] / sizes[pair[0]])[:8]:
        print(f"{label} taken for {topic}: {errors[label, topic] / sizes[label]:.0%}")
    print("Diplomacy:", Counter((row.label, one.topic, *one.also) for row, one in pairs if is_diplomacy(row)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beside", type=phanloai.load, metavar="MODEL", help="a model that has not seen `recent`")
    other, crawled = parser.parse_args().beside, read("recent") + read("modern")
    training, recent = cleaned(crawled) + older_news(), [row for row in crawled if row.source and row.label]
    later = [row for row in recent if is_later(row)]
    stand_in = train_without(training, later)
    model = calibrated(stand_in, stand_in, later)
    print("| Outlet | Text | Count | Accuracy | ECE | With also | Have also | No diacritics | Beside | Its ECE |")
    report("later months: all", model, later, other)
    for outlet in sorted({row.outlet for row in later}):
        report(f"later months: {outlet}", model, [row for row in later if row.outlet == outlet], other)
    for outlets in LEFT_OUT:
        unseen = calibrated(train_without(training, [row for row in recent if row.outlet in outlets]), stand_in, later)
        for outlet in outlets:
            report(f"left out: {outlet}", unseen, [row for row in recent if row.outlet == outlet], other)
    confusions(model, [row for row in later if row.body and not is_for_tuning(row)])


if __name__ == "__main__":
    main()
