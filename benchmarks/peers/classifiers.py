"""The classifiers that accuracy is compared with. Each is trained, and gives its predict functions by name."""

from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC


def underthesea(texts, labels):
    from underthesea_core import TextClassifier

    classifier = TextClassifier(max_features=20_000, ngram_range=(1, 2), min_df=2)
    classifier.fit(texts, labels)
    return {"underthesea": classifier.predict_batch}


def scikit_learn(texts, labels):
    """On syllables and pairs of them."""
    vectorizer = CountVectorizer(token_pattern=r"\w+", ngram_range=(1, 2), min_df=2)
    counts = vectorizer.fit_transform(texts)
    bayes = MultinomialNB(alpha=0.1).fit(counts, labels)
    svm = make_pipeline(TfidfTransformer(sublinear_tf=True), LinearSVC(class_weight="balanced")).fit(counts, labels)
    return {
        "MultinomialNB": lambda new: bayes.predict(vectorizer.transform(new)),
        "LinearSVC": lambda new: svm.predict(vectorizer.transform(new)),
    }
