"""The script that people write to compare selections: `compare.py TRAIN TEST EVERY`, on each EVERY-th article.

pyvi segments and tags once; then a loop of SelectKBest and MultinomialNB. scikit-learn has no topic model that picks
words, so ANOVA's F stands in as the sixth method. Prints the seconds of both stages as JSON.
"""

import json
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
from pyvi import ViPosTagger, ViTokenizer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import SelectKBest, chi2, f_classif, mutual_info_classif
from sklearn.metrics import f1_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.preprocessing import LabelBinarizer


def read(folder, every):
    """Each filter's texts, the labels, and the size of the whole folder over that of the sample."""
    paths = sorted(Path(folder).glob("*/*.txt"))
    sample, texts = paths[::every], {"all": [], "nouns": []}
    for path in sample:
        words, tags = ViPosTagger.postagging(ViTokenizer.tokenize(path.read_bytes().decode("utf-16")))
        texts["all"].append(" ".join(words))
        texts["nouns"].append(" ".join(word for word, tag in zip(words, tags, strict=True) if tag.startswith("N")))
    scale = sum(path.stat().st_size for path in paths) / sum(path.stat().st_size for path in sample)
    return texts, [path.parent.name for path in sample], scale


def pointwise(counts, labels):
    topics = LabelBinarizer().fit_transform(labels)
    document_frequency = (counts > 0).T @ topics
    return ((document_frequency + 1) / (topics.sum(axis=0) + 2) / document_frequency.sum(axis=1, keepdims=True)).max(
        axis=1
    )


def information_gain(counts, labels):
    return mutual_info_classif(counts > 0, labels, discrete_features=True)


def total(counts, labels, presence=False):
    return np.asarray((counts > 0 if presence else counts).sum(axis=0)).ravel()


def main(train, test, every):
    parts, pyvi_seconds = [], 0
    for folder in (train, test):
        start = time.perf_counter()
        texts, labels, scale = read(folder, int(every))
        pyvi_seconds += (time.perf_counter() - start) * scale
        parts.append((texts, labels))
    (texts, labels), (test_texts, test_labels) = parts
    start, scores = time.perf_counter(), []
    for keep in texts:
        vectorizer = CountVectorizer(min_df=2)
        counts, test_counts = vectorizer.fit_transform(texts[keep]), vectorizer.transform(test_texts[keep])
        for method in (total, partial(total, presence=True), chi2, information_gain, pointwise, f_classif):
            selector = SelectKBest(method, k="all").fit(counts, labels)  # each score once, as a careful script would
            for features in (500, 1_000, 5_000, 10_000, 20_000):
                selector.set_params(k=min(features, counts.shape[1]))
                classifier = MultinomialNB(alpha=0.1).fit(selector.transform(counts), labels)
                predicted = classifier.predict(selector.transform(test_counts))
                scores.append(f1_score(test_labels, predicted, average="macro"))
    print(json.dumps({"pyvi": pyvi_seconds, "loop": time.perf_counter() - start, "best": max(scores)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
