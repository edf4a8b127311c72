"""The scripts that people write to label a folder: `folder.py PEER train|classify|text FOLDER-OR-TEXT MODEL`.

PEER is `underthesea`, or `pyvi` or `pyvi-nouns` with scikit-learn.
"""

import pickle
import sys
from pathlib import Path

peer, job, source, model = sys.argv[1:]
paths = [] if job == "text" else sorted(Path(source).glob("*/*.txt"))
texts = [source] if job == "text" else [path.read_bytes().decode("utf-16") for path in paths]
labels = [path.parent.name for path in paths]

if peer == "underthesea":
    from underthesea_core import TextClassifier

    if job == "train":
        classifier = TextClassifier(max_features=20_000, ngram_range=(1, 2), min_df=2)
        classifier.fit(texts, labels)
        classifier.save(model)
    else:
        labels = TextClassifier.load(model).predict_batch(texts)
else:
    from pyvi import ViTokenizer

    texts = [ViTokenizer.tokenize(text) for text in texts]
    if peer == "pyvi-nouns":
        from pyvi import ViPosTagger

        tagged = (zip(*ViPosTagger.postagging(text), strict=True) for text in texts)
        texts = [" ".join(word for word, tag in words if tag.startswith("N")) for words in tagged]
    if job == "train":
        from sklearn.feature_extraction.text import CountVectorizer
        from sklearn.naive_bayes import MultinomialNB
        from sklearn.pipeline import make_pipeline

        Path(model).write_bytes(pickle.dumps(make_pipeline(CountVectorizer(), MultinomialNB()).fit(texts, labels)))
    else:
        labels = pickle.loads(Path(model).read_bytes()).predict(texts)

if job != "train":
    print("".join(f"{path}\t{label}\n" for path, label in zip(paths or texts, labels, strict=True)), end="")
