"""How an archive uses any model: without the topics that its users removed or merged. The model's file stays whole."""

from functools import lru_cache
from typing import TYPE_CHECKING

from phanloai.store.archive import Database
from phanloai.store.retired_topics import successors

if TYPE_CHECKING:
    from phanloai.model.model import Model


def without_retired(model: "Model", database: Database) -> "Model":
    """It is cheap to call again. Raises InputError where fewer than two topics would be left."""
    changes = tuple(change for change in successors(database).items() if change[0] in model.topics)
    return _changed(model, changes) if changes else model


@lru_cache(maxsize=1)
def _changed(model: "Model", changes: tuple[tuple[str, str | None], ...]) -> "Model":
    from phanloai.model.topic_changes import drop_topics, merge_topics  # `crawl` needs no model

    for label, successor in changes:
        if successor:
            model = merge_topics(model, label, successor)
    return drop_topics(model, [label for label, _ in changes])
