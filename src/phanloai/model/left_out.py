"""The examples that training leaves out, and how users learn of them."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple, TypeAlias

from phanloai.progress import log
from phanloai.reasons import Reason, ReasonCode
from phanloai.strings import some_of
from phanloai.text.jit import Array
from phanloai.text.language import REASONS


class LeftOut(NamedTuple):
    """An example that a model did not learn from."""

    position: int
    """Among the examples, from 0."""
    label: str | None
    reason: str


OnLeftOut: TypeAlias = Callable[[LeftOut], object] | None


def find_left_out(languages: Array, labels: Sequence[str | None]) -> list[LeftOut]:
    """The examples that have no label, or whose text is empty, foreign or garbled."""
    codes = (
        REASONS.get(language, None if label else ReasonCode.UNLABELLED)
        for language, label in zip(languages.tolist(), labels, strict=True)
    )
    return [LeftOut(position, labels[position], str(Reason(code))) for position, code in enumerate(codes) if code]


def report(left_out: list[LeftOut], labels: Sequence[str | None], known: Collection[str], callback: OnLeftOut) -> None:
    """Warn of each reason, and of each topic that is neither `known` already nor learnt now."""
    for reason, count in Counter(one.reason for one in left_out).most_common():
        log.warning("Left out %s of the articles: %s", f"{count:,}", reason)
    remaining = Counter(labels) - Counter(one.label for one in left_out)
    if lost := {one.label for one in left_out if one.label} - {*remaining, *known}:
        log.warning("The model will lack these topics, as all their articles were left out: %s.", some_of(sorted(lost)))
    if callback:
        for one in left_out:
            callback(one)
