"""With pandas and scikit-learn: `table.py train CSV TARGET MODEL`, `table.py predict CSV MODEL OUT`."""

import pickle
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.naive_bayes import CategoricalNB, GaussianNB


def codes(frame, categories):
    return np.column_stack([pd.Categorical(frame[name], values).codes for name, values in categories.items()])


def train(path, target, model):
    frame = pd.read_csv(path)
    truth, labels = pd.factorize(frame.pop(target))
    numeric = list(frame.select_dtypes("number"))
    categories = {name: frame[name].unique() for name in frame if name not in numeric}
    categorical = CategoricalNB().fit(codes(frame, categories), truth)
    gaussian = GaussianNB().fit(frame[numeric].to_numpy(), truth)
    Path(model).write_bytes(pickle.dumps((labels, categories, numeric, categorical, gaussian)))


def predict(path, model, output):
    labels, categories, numeric, categorical, gaussian = pickle.loads(Path(model).read_bytes())
    frame = pd.read_csv(path)
    joint = categorical.predict_joint_log_proba(codes(frame, categories)) - categorical.class_log_prior_
    shares = softmax(joint + gaussian.predict_joint_log_proba(frame[numeric].to_numpy()), axis=1)
    frame.assign(label=labels[shares.argmax(axis=1)], confidence=shares.max(axis=1)).to_csv(output, index=False)


if __name__ == "__main__":
    {"train": train, "predict": predict}[sys.argv[1]](*sys.argv[2:])
