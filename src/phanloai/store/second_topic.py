"""`Prediction.also` in SQL, for `articles` and `article_subjects`. It is not stored, so it needs no relabelling."""

from phanloai.model.prediction import SECOND_TOPIC_CONFIDENCE

RUNNER_UP_IS_SECOND_TOPIC = f"""runner_up_confidence >= {SECOND_TOPIC_CONFIDENCE}
    AND model NOT IN (SELECT fingerprint FROM models WHERE json_array_length(topics) = 2)"""
"""A model with two topics gives no second one. `alternatives` cannot show that, as they lose the removed topics."""

ALSO = f"iif(runner_up IS NOT NULL AND {RUNNER_UP_IS_SECOND_TOPIC}, json_array(runner_up), '[]')"
"""The list, as JSON."""
