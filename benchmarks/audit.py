"""How well `audit` finds wrong labels, and how fast, beside cleanlab: `python -m benchmarks.audit [FOLDER]`.

FOLDER is vntc10-train as a folder per topic; without it nothing is timed. The settings were chosen on other samples.
The bundled model, which `audit` consults, has learnt `modern`. So that corpus is also audited with a stand-in for it,
which is trained on `recent` alone.
"""

import argparse
import random
import sys
from pathlib import Path
from unittest.mock import patch

import numpy as np

import phanloai
from benchmarks.peers.audit import suspects
from benchmarks.process import PEERS, PHANLOAI, run
from scripts.corpora import read

SIZE, CHANGED, LOOKED_AT = 1_500, 0.05, 0.075
SAMPLE = Path(__file__).parents[1] / "corpus" / "sample"


def with_wrong_labels(rows, size, seed):
    """Texts, labels, and the places of the labels that were changed to another at random."""
    draw = random.Random(seed)
    rows = draw.sample(rows, size)
    labels, topics = [row.label for row in rows], sorted({row.label for row in rows})
    changed = draw.sample(range(size), round(CHANGED * size))
    for place in changed:
        labels[place] = draw.choice([topic for topic in topics if topic != labels[place]])
    return [row.text for row in rows], labels, set(changed)


def wrong_labels(texts, labels):
    return [one for one in phanloai.audit_corpus(zip(texts, labels, strict=True)).findings if one.problem == "label"]


def show_found(name, rows, seeds, size=SIZE, with_peer=True):
    figures, first = [], int(LOOKED_AT * size)
    for seed in range(seeds):
        texts, labels, changed = with_wrong_labels(rows, size, seed)
        found = wrong_labels(texts, labels)
        rankings = [[one.id for one in found], suspects(texts, labels)[0] if with_peer else []]
        sure = [one.id in changed for one in found if one.confidence >= 0.5]
        figures.append([*(len(changed & {*ids[:first]}) / len(changed) for ids in rankings), sum(sure), len(sure)])
    ours, theirs, right, sure = np.transpose(figures)
    untouched = random.Random(0).sample(rows, size)
    listed = wrong_labels([row.text for row in untouched], [row.label for row in untouched])
    peer = f"{theirs.mean():.1%}" if with_peer else ""
    print(
        f"| {name} | {ours.mean():.1%} ({ours.min():.0%}–{ours.max():.0%}) | {peer} |"
        f" {right.sum() / sure.sum():.0%} of {sure.mean():.0f} | {len(listed)} |",
        flush=True,
    )


def show_speed(folder):
    run(*PHANLOAI, "audit", SAMPLE)  # compiles, where this is the first use
    ours, theirs = run(*PHANLOAI, "audit", folder), run(sys.executable, PEERS / "audit.py", folder)
    print("\n| On vntc10-train | Seconds | CPU seconds | Peak memory |\n|---|---|---|---|")
    for name, one in (("audit", ours), ("cleanlab", theirs)):
        print(f"| {name} | {one.seconds:.1f} | {one.cpu_seconds:.1f} | {one.megabytes / 1000:.2f} GB |")
    print(f"| ratio | {theirs.seconds / ours.seconds:.1f}× | {theirs.cpu_seconds / ours.cpu_seconds:.1f}× | |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", metavar="FOLDER")
    parser.add_argument("--seeds", type=int, default=5, help="samples of each corpus; 0 only times")
    arguments = parser.parse_args()
    if seeds := arguments.seeds:
        print("| Corpus | Found by audit | by cleanlab | Changed, of confidence ≥ 0.5 | Listed if none is changed |")
        print("|---|---|---|---|---|")
        for name in ("vntc10-test", "vntc27-test", "feedback-test", "modern"):
            show_found(name, rows := read(name), seeds)
        known = {row.identity for row in rows}
        recent = [(row.text, row.label) for row in read("recent") if row.label and row.identity not in known]
        stand_in = phanloai.train(recent, phanloai.Settings(calibrate=False))
        with patch("phanloai.audit.cross_prediction.load", lambda: stand_in):
            show_found("modern, with the stand-in", rows, seeds, with_peer=False)
        show_found("12,000 of vntc10-test", read("vntc10-test"), 1, 12_000)
    if arguments.folder:
        show_speed(arguments.folder)


if __name__ == "__main__":
    main()
