import pytest

import phanloai
from phanloai.errors import InputError
from phanloai.model.topic_changes import drop_topics, merge_topics

CLASSIFIERS = ["weighted-nb", "multinomial-nb", "bernoulli-nb", "complement-nb", "linear-svm"]


def reopened(model, folder):
    model.save(folder / "changed.model")
    return phanloai.load(folder / "changed.model")


def agreement(model, examples):
    predictions = model.classify([text for text, _ in examples])
    return sum(one.topic == topic for one, (_, topic) in zip(predictions, examples, strict=True)) / len(examples)


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_a_dropped_or_merged_topic_leaves_a_whole_model(examples, tmp_path, classifier):
    model = phanloai.train(examples, phanloai.Settings(classifier=classifier, calibrate=False))
    others = [example for example in examples if example[1] != "xe"]
    dropped = reopened(drop_topics(model, ["xe", "absent"]), tmp_path)
    assert dropped.articles == {topic: count for topic, count in model.articles.items() if topic != "xe"}
    assert agreement(dropped, others) == agreement(model, others)
    assert len(dropped.terms) < len(model.terms)
    merged = reopened(merge_topics(model, "xe", "du-lich"), tmp_path)
    assert merged.articles == dropped.articles | {"du-lich": model.articles["xe"] + model.articles["du-lich"]}
    assert agreement(merged, [(text, topic.replace("xe", "du-lich")) for text, topic in examples]) > 0.97


def test_merging_into_a_topic_that_the_model_lacks_changes_the_label(examples):
    model = merge_topics(phanloai.train(examples), "xe", "a-car")
    cars = [(text, "a-car") for text, topic in examples if topic == "xe"]
    assert agreement(model, cars) == agreement(phanloai.update(model, cars), cars) == 1


def test_two_topics_must_stay():
    with pytest.raises(InputError, match="needs two topics"):
        drop_topics(phanloai.load(), phanloai.load().topics[1:])
