"""Reviews and comments with no option: `python -m benchmarks.short_texts [--test]`, with the corpora in ../shared/data.

Settings are chosen by cross-validation on the training files, which is the default. `--test` is for the final figure.
"""

import argparse
from collections import defaultdict

from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedKFold

import phanloai
from benchmarks.accuracy import accuracy, calibration_error
from benchmarks.peers.short_texts import scripts
from scripts.corpora import read

CORPORA = ("feedback", "phone-reviews", "comments")


def splits(name, on_test, seeds):
    rows = read(f"{name}-train")
    if on_test:
        yield rows, read(f"{name}-test")
        return
    for seed in seeds:
        folds = StratifiedKFold(5, shuffle=True, random_state=seed)
        for training, held in folds.split(rows, [row.label for row in rows]):
            yield [rows[place] for place in training], [rows[place] for place in held]


def measure(name, on_test, seeds):
    scored, predictions, topics = [], [], defaultdict(list)
    for training, held in splits(name, on_test, seeds):
        texts, labels, new = [row.text for row in training], [row.label for row in training], [row.text for row in held]
        model = phanloai.train(zip(texts, labels, strict=True))
        spellings = {model.registry().find(label): label for label in set(labels)}
        predictions += [one._replace(topic=spellings.get(one.topic)) for one in model.classify(new)]
        scored += held
        for peer, predict in scripts(texts, labels).items():
            topics[peer] += list(predict(new))
    refused = sum(one.topic is None for one in predictions)
    truth = [row.label for row in scored]
    print(f"{name}: calibration error {calibration_error(predictions, truth):.3f}; {refused} texts got no topic")
    for method, predicted in ({"phanloai": [one.topic or "" for one in predictions]} | topics).items():
        f1 = 100 * f1_score(truth, predicted, labels=sorted(set(truth)), average="macro")
        print(f"  {method:18} accuracy {accuracy(predicted, scored):.2f}  macro F1 {f1:.2f}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--test", action="store_true", help="learn from each training file, and score its test file")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0], help="a round of five folds for each")
    options = parser.parse_args()
    for corpus in CORPORA:
        measure(corpus, options.test, options.seeds)
