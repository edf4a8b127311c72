"""The script that `audit` is compared with: cleanlab on TF-IDF and logistic regression. `python audit.py FOLDER`"""

import sys
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict


def suspects(texts, labels):
    """Every text's place, the likeliest wrong label first; and how many of them cleanlab calls wrong."""
    from cleanlab.filter import find_label_issues
    from cleanlab.rank import get_label_quality_scores

    numbers = np.unique(labels, return_inverse=True)[1]
    matrix = TfidfVectorizer(sublinear_tf=True, min_df=2).fit_transform(texts)
    classifier = LogisticRegression(C=10, max_iter=1_000)
    probabilities = cross_val_predict(classifier, matrix, numbers, cv=5, method="predict_proba")
    issues = find_label_issues(numbers, probabilities, n_jobs=1)
    return np.argsort(get_label_quality_scores(numbers, probabilities)), int(issues.sum())


if __name__ == "__main__":
    paths = sorted(Path(sys.argv[1]).glob("*/*.txt"))
    texts = [path.read_text("utf-16", errors="replace") for path in paths]
    print(suspects(texts, [path.parent.name for path in paths])[1])
