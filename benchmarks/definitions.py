"""Topics and subjects from a few words or articles: `python -m benchmarks.definitions [accuracy] [speed]`.

The unlabelled articles are `vntc27-train`, and the scores are on `vntc27-test`.
"""

import statistics
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score

import phanloai
from benchmarks.inputs import write_folder
from benchmarks.process import PHANLOAI, run
from phanloai.definitions.file import Definitions, read_definitions
from phanloai.definitions.pool import Pool
from phanloai.definitions.subjects import learn_subjects
from scripts import corpora

WORDS = Path(__file__).parents[2] / "shared" / "cases" / "vntc27-words.toml"
DRAWS = 5


def from_examples(definitions, rows, count, draw):
    chance = np.random.default_rng(draw)
    own = ([row.text for row in rows if row.label == one.name] for one in definitions)
    drawn = (tuple(texts[place] for place in chance.choice(len(texts), count, replace=False)) for texts in own)
    return tuple(replace(one, words=(), examples=examples) for one, examples in zip(definitions, drawn, strict=True))


def accuracy():
    train, test = corpora.read("vntc27-train"), corpora.read("vntc27-test")
    by_words = read_definitions(WORDS).topics

    def predictions(definitions):
        return phanloai.learn((row.text for row in train), definitions).model.classify([row.text for row in test])

    def as_topics(topics):
        names = {one.label: one.name for one in topics}
        pairs = zip(predictions(Definitions(topics)), test, strict=True)
        return statistics.mean(names.get(prediction.topic) == row.label for prediction, row in pairs)

    def f1_scores(subjects, found):
        truths = ([row.label == one.name for row in test] for one in subjects)
        given = ([one.label in prediction.subjects for prediction in found] for one in subjects)
        return list(map(f1_score, truths, given))

    def as_subjects(subjects):
        return f1_scores(subjects, predictions(Definitions(subjects=subjects)))

    def each_alone(subjects):
        """From one pool, which is the same whatever is defined, as the examples are among its articles."""
        pool = Pool(row.text for row in train)
        model = phanloai.load().with_subjects(learn_subjects(pool, [one])[0].subject for one in subjects)
        return f1_scores(subjects, model.classify([row.text for row in test]))

    by_examples = [from_examples(by_words, train, 15, draw) for draw in range(DRAWS)]
    five = [as_topics(from_examples(by_words, train, 5, draw)) for draw in range(DRAWS)]
    together = [as_subjects(one) for one in (by_words, *by_examples)]
    print(f"27 topics from three words each: {as_topics(by_words):.2%}")
    print(f"27 topics from 5 articles each: {np.mean(five):.2%} ({min(five):.2%} to {max(five):.2%})")
    spread = f"{min(together[0]):.2f} to {max(together[0]):.2f}"
    print(f"subjects from three words: mean F1 {np.mean(together[0]):.3f} ({spread})")
    print(f"subjects from 15 articles: mean F1 {np.mean(together[1:]):.3f}", flush=True)
    for name, subjects, scores in zip(("words", "articles"), (by_words, by_examples[0]), together, strict=False):
        alone = each_alone(subjects)
        print(f"each alone, from {name}: {np.mean(alone):.3f}, beside {np.mean(scores):.3f} together", flush=True)


def speed(repeats=5):
    """Whole processes on a folder, in turn."""
    with tempfile.TemporaryDirectory() as scratch:
        folder, subjects = Path(scratch, "train"), Path(scratch, "subjects.toml")
        write_folder(folder, corpora.read("vntc27-train"))
        subjects.write_text(WORDS.read_text("utf-8").replace("[[topic]]", "[[subject]]"), "utf-8")
        options = {"train": [], "27 topics": ["--definitions", WORDS], "27 subjects": ["--definitions", subjects]}
        command = [*PHANLOAI, "train", folder, "-o", Path(scratch, "out.model")]
        runs = [{name: run(*command, *more).seconds for name, more in options.items()} for _ in range(repeats + 1)]
    seconds = {name: statistics.median(one[name] for one in runs[1:]) for name in options}
    for name, time in seconds.items():
        print(f"{name}: {time:.1f} s, {time / seconds['train']:.2f}× the time of `train`")


if __name__ == "__main__":
    for part in sys.argv[1:] or ("accuracy", "speed"):
        {"accuracy": accuracy, "speed": speed}[part]()
