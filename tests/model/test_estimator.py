import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline

from phanloai import Settings, TopicClassifier


def test_its_parameters_are_the_settings():
    parameters = TopicClassifier().get_params()
    assert parameters.pop("unknown") is None
    assert parameters == vars(Settings())


def test_grid_search_over_a_pipeline_then_pickle(examples):
    texts, labels = map(list, zip(*examples, strict=True))
    pipeline = Pipeline([("topics", TopicClassifier())])
    search = GridSearchCV(pipeline, {"topics__features": [3, "all"]}, cv=3, error_score="raise").fit(texts, labels)
    assert search.best_params_ == {"topics__features": "all"}
    assert pickle.loads(pickle.dumps(search)).predict(texts).tolist() == labels
    with pytest.raises(NotFittedError):
        clone(search.best_estimator_["topics"]).predict(texts)


def test_numbered_classes_keep_their_order(examples):
    texts, labels = np.array([text for text, _ in examples]), np.arange(len(examples)) // 6
    estimator = TopicClassifier().fit(texts, labels)
    probabilities = estimator.predict_proba(texts)
    assert estimator.classes_[probabilities.argmax(axis=1)].tolist() == labels.tolist()
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)


def test_a_text_with_nothing_to_judge(examples):
    estimator = TopicClassifier(unknown="?").fit(*zip(*examples, strict=True))
    assert estimator.predict(["", "Ngân hàng giảm lãi suất"]).tolist() == ["?", "kinh-doanh"]
    np.testing.assert_allclose(estimator.predict_proba([""]), 1 / 13)


def test_a_text_with_nothing_to_judge_gets_the_most_frequent_class():
    estimator = TopicClassifier().fit(["đội bóng", "lãi suất", "ngân hàng", "cổ phiếu"], ["a", "b", "b", "b"])
    assert estimator.predict(["", "Rates were cut on Monday", "đội bóng"]).tolist() == ["b", "b", "a"]
    np.testing.assert_allclose(estimator.predict_proba([""]), [[0.25, 0.75]])


def test_a_stand_in_leaves_numbered_classes_as_numbers():
    estimator = TopicClassifier(unknown="?").fit(["đội bóng", "lãi suất"], [0, 1])
    assert estimator.predict(["", "lãi suất"]).tolist() == ["?", 1]
