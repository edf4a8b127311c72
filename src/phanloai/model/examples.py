"""Reading the examples that `train` and `update` are given."""

from collections.abc import Iterable, Iterator
from numbers import Real
from typing import TypeAlias

import numpy as np

from phanloai.errors import InputError
from phanloai.features.corpus import SegmentedCorpus, segment_corpus
from phanloai.model.left_out import OnLeftOut, find_left_out, report
from phanloai.model.model import Model
from phanloai.model.parameters import Constants, lexicon_of
from phanloai.settings import Settings
from phanloai.text.batch import as_string, is_null
from phanloai.text.jit import Array
from phanloai.topics import TopicRegistry

Examples: TypeAlias = Iterable[tuple[str | None, str | None] | tuple[str | None, str | None, str | None]]


def read_examples(
    examples: Examples, settings: Settings, topics: TopicRegistry, on_left_out: OnLeftOut, old: Model | None = None
) -> tuple[SegmentedCorpus, Array, Array]:
    """The examples that have a label: their segmented texts, their labels and their groups.

    New labels are added to `topics`. For an update, the texts are read in the same way as the `old` model reads them.
    """
    spellings: list[str] = []
    groups: list[str] = []

    def texts() -> Iterator[str]:
        for number, example in enumerate(examples, 1):
            if isinstance(example, str):
                raise InputError("Each example must be a (text, topic) pair, as from zip(texts, labels).")
            text, label, *group = example
            if not (isinstance(label, str | Real) or is_null(label)):
                raise InputError(f"Example {number} has {label!r} for its topic. Give a string or a number.")
            spellings.append("" if is_null(label) else str(label))
            groups.append(str(group[0] or "") if group and not is_null(group[0]) else "")
            yield as_string(text)

    unaccented = old.parameters.constants.unaccented if old else None
    lexicon = lexicon_of(settings.resolved(), old.parameters.constants if old else Constants())
    corpus = segment_corpus(
        texts(), with_tags=settings.keep == "nouns", unaccented=unaccented, kind=settings.kind, lexicon=lexicon
    )
    label_of, known = topics.add_all(filter(str.strip, spellings)), old.topics if old else ()
    labels = [label_of.get(spelling) for spelling in spellings]
    report(find_left_out(corpus.languages, labels), labels, known, on_left_out)
    rows = np.flatnonzero([label is not None for label in labels])
    return corpus.take(rows), np.array(labels, object)[rows], np.array(groups)[rows]
