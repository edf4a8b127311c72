"""What updates gain and cost: `python -m benchmarks.learning [outlets] [traps]`, with the news in ../shared/data.

Settings were chosen on the articles with an even `draw`, mostly with VietnamNet left out.
These figures are scored on the odd ones.
"""

import argparse
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

import phanloai
from benchmarks.accuracy import accuracy, calibration_error, show
from phanloai.model.updating import update
from phanloai.nightly.labelling import chosen_model
from phanloai.nightly.retraining import retrain
from phanloai.store.archive import open_archive, transaction
from scripts.corpora import read

ARCHIVED = 1_000


def examples(rows):
    return [(row.text, row.label, row.outlet) for row in rows]


def split(rows):
    """Four fifths to train on, and a tenth to test on. The last tenth served to choose settings."""
    return [row for row in rows if row.draw % 10 > 1], [row for row in rows if row.draw % 10 == 1]


def score(model, rows):
    return accuracy([one.topic for one in model.classify([row.text for row in rows])], rows)


def retrained(model, rows):
    """The model in use after `retrain` on an archive of these articles, and the seconds that it took."""
    with tempfile.TemporaryDirectory() as folder, open_archive(db := Path(folder, "a.db"), create=True) as database:
        with transaction(database):
            for number, row in enumerate(rows, 1):
                insert = "INSERT INTO articles (id, outlet, title, source, feed_topic) VALUES (?, ?, '', 'page', ?)"
                database.execute(insert, (number, row.outlet, row.label))
                database.execute("INSERT INTO bodies VALUES (?, ?)", (number, row.text))
        began = time.perf_counter()
        adopted = retrain(db, model).adopted
        seconds = time.perf_counter() - began
        return chosen_model(None if adopted else model, database), seconds


def outlets(modern):
    """Train without an outlet, retrain on 1,000 of its articles, and score on its others and on the other outlets."""
    names, table = sorted({row.outlet for row in modern}), defaultdict(dict)
    for outlet in names:
        training, others = split([row for row in modern if row.outlet != outlet])
        own = [row for row in modern if row.outlet == outlet and row.draw % 2]
        archived, own = own[:ARCHIVED], own[ARCHIVED:]
        old = phanloai.train(examples(training))
        new, table["retrain", "seconds"][outlet] = retrained(old, archived)
        known = [row for row in own if row.label in old.topics]
        for name, rows in (("its others", own), ("its others, in the old topics", known), ("other outlets", others)):
            before, after = score(old, rows), score(new, rows)
            table[name, "before"][outlet], table[name, "after"][outlet] = before, after
            table[name, "error cut, %"][outlet] = 100 * (after - before) / (100 - before)
        given = [one.topic for one in new.classify([row.text for row in others])]
        table["other outlets", "given a new topic"][outlet] = 100 * np.mean([one not in old.topics for one in given])
        for when, model in (("before", old), ("after", new)):
            predictions = model.classify([row.text for row in own])
            table["its others", f"calibration error × 100, {when}"][outlet] = 100 * calibration_error(
                predictions, [row.label for row in own]
            )
    show("Left out", names, table)


def traps(modern):
    """Updates that are all of one topic, which the model has or lacks, and many small updates in a row."""
    training, test = split(modern)
    first, later = training[:12_000], training[12_000:]
    old = phanloai.train(examples(first))
    print("\n| Update | accuracy | topic's recall | others given the topic | features |\n" + "|---" * 5 + "|")
    for topic in ("kinh-doanh", "suc-khoe"):
        new = [row for row in later if row.label == topic]
        lacking = phanloai.train(examples(row for row in first if row.label != topic))
        report(f"{topic}: none", old, test, topic)
        report(f"{topic}: 500 more", update(old, examples(new[:500])), test, topic)
        for count in (5, 30, 300):
            report(f"{topic}: new, with {count}", update(lacking, examples(new[:count])), test, topic)
    for start in range(0, 3_000, 100):
        old = update(old, examples(later[start : start + 100]))
    report("30 updates of 100", old, test, topic)
    report("the same articles, trained at once", phanloai.train(examples(first + later[:3_000])), test, topic)


def report(name, model, rows, topic):
    given = [one.topic for one in model.classify([row.text for row in rows])]
    chosen, inside = np.array([one == topic for one in given]), np.array([row.label == topic for row in rows])
    shares = f"{accuracy(given, rows):.1f} | {100 * chosen[inside].mean():.1f} | {100 * chosen[~inside].mean():.1f}"
    print(f"| {name} | {shares} | {len(model.terms):,} |", flush=True)


def main():
    parts = {"outlets": outlets, "traps": traps}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="|".join(parts))
    modern = sorted(read("modern"), key=lambda row: row.draw)
    for part in parser.parse_args().parts or parts:
        parts[part](modern)


if __name__ == "__main__":
    main()
