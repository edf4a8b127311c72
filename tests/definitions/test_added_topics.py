import random
from collections import Counter

import numpy as np
import pytest

import phanloai
from phanloai.definitions.added_topics import add_topics
from phanloai.definitions.file import Definition
from phanloai.definitions.pool import Pool

OLD = ("suc-khoe", "the-thao", "xe")
SCHOOLS = ("học sinh", "giáo viên", "sinh viên")


@pytest.fixture
def write(examples):
    draw = random.Random(0)

    def articles(topic, count):
        sentences = " ".join(text for text, label in examples if label == topic).replace("\n", " ").split(". ")
        return [". ".join(draw.sample(sentences, 6)) for _ in range(count)]

    return articles


def added(examples, write, topics, classifier="weighted-nb"):
    old = phanloai.train((one for one in examples if one[1] in OLD), phanloai.Settings(classifier=classifier))
    texts = [text for topic in (*OLD, "giao-duc", "du-lich") for text in write(topic, 40)]
    return old, add_topics(old, Pool(texts, topics), topics)


def given(model, texts):
    return Counter(prediction.topic for prediction in model.classify(texts))


@pytest.mark.parametrize("classifier", ["weighted-nb", "multinomial-nb", "bernoulli-nb", "complement-nb"])
def test_topics_from_words_and_examples_take_their_articles_and_no_others(examples, write, tmp_path, classifier):
    topics = [
        Definition("truong", "Trường lớp", SCHOOLS),
        Definition("di-choi", "Đi chơi", examples=tuple(write("du-lich", 10))),
        Definition("khong", "Không có", ("xyzzy",)),
    ]
    _, new = added(examples, write, topics, classifier)
    new.save(tmp_path / "new.model")
    new = phanloai.load(tmp_path / "new.model")
    assert new.parameters.names == {"truong": "Trường lớp", "di-choi": "Đi chơi"}
    assert set(new.topics) == {*OLD, "truong", "di-choi"}
    for topic, label in {**dict(zip(OLD, OLD, strict=True)), "giao-duc": "truong", "du-lich": "di-choi"}.items():
        assert given(new, write(topic, 20))[label] >= 15, topic


def test_a_definition_of_an_existing_topic_extends_it(examples, write):
    old, new = added(examples, write, [Definition("motoring", "Motoring", SCHOOLS)])
    assert new.topics == old.topics and not new.parameters.names
    assert given(new, write("giao-duc", 20) + write("xe", 20))["xe"] >= 36
    assert given(new, write("suc-khoe", 20))["suc-khoe"] >= 18


def test_the_other_topics_keep_their_weights(examples, write):
    old, new = added(examples, write, [Definition("truong", "Trường lớp", SCHOOLS)])
    row_of = {key: row for row, key in enumerate(new.parameters.features.vocabulary.keys)}
    rows = [row_of[key] for key in old.parameters.features.vocabulary.keys]
    kept = new.parameters.weights[np.ix_(rows, [new.topics.index(topic) for topic in OLD])]
    assert np.array_equal(kept, old.parameters.weights)
