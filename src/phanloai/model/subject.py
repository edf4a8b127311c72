"""A subject: something that an article may be about, as its own yes or no."""

from typing import Annotated

import msgspec

from phanloai.limits import QUERY_CHARACTERS

_Number = Annotated[float, msgspec.Meta(ge=-1e5, le=1e5)]
_Phrase = Annotated[str, msgspec.Meta(pattern=r"[^\W_]", max_length=QUERY_CHARACTERS)]


class Subject(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """An article has it if it matches one of the queries in `phrases`, or if bias + Σ weight × value is above 0.

    A term's value is as `weigh_by_length` gives it. So a subject depends on no model of topics, and on no other
    subject. Model files and archives store it as JSON.
    """

    label: str
    name: str
    phrases: tuple[_Phrase, ...] = ()
    weights: dict[str, _Number] = {}
    """By term, spelt as in `Model.terms`, except that an acronym is in capitals. The strongest terms come first."""
    bias: _Number = -1.0

    def __post_init__(self) -> None:
        if "" in self.weights or "\n" in "".join(self.weights):
            raise ValueError("a term must be one line of text")

    def __repr__(self) -> str:
        return f"<Subject {self.label}: {len(self.phrases):,} phrases, {len(self.weights):,} terms>"
