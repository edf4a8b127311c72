"""Time one call in a fresh process, warm, on unseen text: `python -m benchmarks.calls NAME FOLDER` prints seconds."""

import json
import sys
import time
import unicodedata
from pathlib import Path

import phanloai

WARM_UP = ["Ngân hàng giảm lãi suất cho doanh nghiệp", "Ngan hang giam lai suat cho doanh nghiep"]


def prepare(name, folder):
    """The function to time, and the share of the texts that it is given."""
    if name.startswith("pyvi"):
        from pyvi import ViPosTagger, ViTokenizer

        finish = ViPosTagger.postagging if name == "pyvi-tag" else str
        return lambda texts: [finish(ViTokenizer.tokenize(text)) for text in texts], 100
    if name.startswith("underthesea"):
        from underthesea_core import TextClassifier

        peer = TextClassifier.load(str(folder / "underthesea.model"))
        return (lambda texts: [peer.predict(text) for text in texts]) if "-one" in name else peer.predict_batch, 1
    if name in ("segment", "tag"):
        return getattr(phanloai, name), 1
    if name in ("vectorizer", "estimator"):
        texts, labels = json.loads((folder / "train.json").read_bytes())
        if name == "vectorizer":
            return phanloai.VietnameseVectorizer().fit(texts).transform, 1
        return phanloai.TopicClassifier().fit(texts, labels).predict, 1
    model = phanloai.load(None if name.startswith("bundled") else folder / "default.model")
    model = model.with_subjects(()) if name == "bundled-topics" else model
    if "-one" in name:
        return lambda texts: [model.classify([text]) for text in texts], 1
    return lambda texts: model.classify(texts, explain=name == "explain"), 1


def main(name, folder):
    function, step = prepare(name, folder)
    every = json.loads((folder / "test.json").read_bytes())[0]
    if name.endswith("-headlines"):
        every = [text.strip().partition("\n")[0][:120] for text in every]
    elif name.endswith("-nfd"):
        every = [unicodedata.normalize("NFD", text) for text in every]
    elif name.endswith("-unaccented"):
        from phanloai.text.spelling import strip_diacritics

        every = [strip_diacritics(text) for text in every]
    texts = every[::step]
    function(WARM_UP)
    start = time.perf_counter()
    results = function(texts)
    seconds = time.perf_counter() - start
    assert getattr(results, "shape", None) or len(results) == len(texts)
    print(seconds * sum(map(len, every)) / sum(map(len, texts)))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
