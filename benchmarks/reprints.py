"""Whether reprints raise the scores of `compare`, and what finding them costs: `python -m benchmarks.reprints`.

Each corpus is compared as it is, and doubled with an edited reprint of every text.
"""

import random
import re
import time

import numpy as np

import phanloai
from phanloai.features.corpus import segment_corpus
from phanloai.features.reprints import group_reprints
from scripts.corpora import read

SIZE = 1_500
CREDITS = ("Theo Tuổi Trẻ", "Nguồn: VnExpress", "Theo Minh Anh (Báo Thanh Niên)")


def with_credit(text, draw):
    return f"{text}\n{draw.choice(CREDITS)}"


def without_a_sentence(text, draw):
    sentences = re.split(r"(?<=[.!?])\s+", text)
    del sentences[draw.randrange(len(sentences))]
    return " ".join(sentences) or text


def with_new_headline(text, draw):
    words = text.split(" ")
    return " ".join(draw.sample(words, min(12, len(words)))) + "\n" + " ".join(words[12:])


def cut_short(text, draw):
    words = text.split(" ")
    return with_credit(" ".join(words[: len(words) // 2 + 1]), draw)


def with_all_three(text, draw):
    return with_credit(with_new_headline(without_a_sentence(text, draw), draw), draw)


def accuracy(pairs):
    return phanloai.compare(pairs, features="all").rows[0]["accuracy"]


def show_doubled(name, pairs, edits):
    draw = random.Random(0)
    pairs = draw.sample(pairs, SIZE)
    alone = accuracy(pairs)
    for edit in edits:
        doubled = accuracy(pairs + [(edit(text, draw), label) for text, label in pairs])
        print(f"| {name} | {edit.__name__.replace('_', ' ')} | {alone:.1%} | {doubled:.1%} |", flush=True)


def show_cost():
    corpus = segment_corpus((row.text for row in read("vntc10-train")), with_tags=False)
    digests, started = corpus.digests, time.process_time()
    sizes = np.bincount(group_reprints(corpus, digests=digests))
    print(
        f"\nvntc10-train: {len(corpus):,} articles, {len(np.unique(digests)):,} without exact copies, {len(sizes):,}"
        f" without reprints, at most {sizes.max()} in a group, in {time.process_time() - started:.2f} CPU seconds."
    )


def main():
    print("| Corpus | Reprints | Accuracy alone | Doubled |\n|---|---|---|---|")
    for name in ("vntc10-train", "modern"):
        rows = read(name)
        edits = (with_credit, without_a_sentence, with_new_headline, cut_short, with_all_three)
        show_doubled(name, [(row.text, row.label) for row in rows], edits)
    show_doubled("modern's headlines", [(row.title, row.label) for row in rows if row.title], [with_credit])
    for name in ("feedback-train", "phone-reviews-train", "comments-train"):
        show_doubled(name, [(row.text, row.label) for row in read(name)], [with_credit])
    show_cost()


if __name__ == "__main__":
    main()
