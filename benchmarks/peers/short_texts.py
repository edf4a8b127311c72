"""The script that short texts are compared with: TF-IDF of syllables and their pairs, and a linear SVM."""

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

TOKENS = {"SVM, words": r"\w+", "SVM, with symbols": r"\w+|[^\w\s]"}


def scripts(texts, labels):
    """Each is trained, and gives its predict function by name."""
    return {
        name: make_pipeline(
            TfidfVectorizer(token_pattern=pattern, ngram_range=(1, 2), sublinear_tf=True), LinearSVC(C=0.5)
        )
        .fit(texts, labels)
        .predict
        for name, pattern in TOKENS.items()
    }
