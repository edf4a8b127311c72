"""Telling which of a model's topics a corpus's label means."""

import re
import unicodedata
from collections.abc import Sequence

from phanloai.text.spelling import bare

_SEPARATORS = re.compile(r"(?<=\w)[\s_\-–—&,/]+(?=\w)|[\s_]+")


def matching_topic(label: str, topics: Sequence[str]) -> str | None:
    """The one topic that is `label` but for case, Unicode form, separators or, failing that, diacritics.

    "Thể thao" and "The thao" both mean `the-thao`. A label that could mean several topics means none.
    """
    if label in topics:
        return label
    for fold in (_without_case, _without_diacritics):
        if found := [topic for topic in topics if fold(topic) == fold(label)]:
            return found[0] if len(found) == 1 else None
    return None


def _without_case(label: str) -> str:
    return _SEPARATORS.sub("", unicodedata.normalize("NFC", label.casefold()))


def _without_diacritics(label: str) -> str:
    return bare(_without_case(label))
