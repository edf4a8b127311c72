"""What an audit finds."""

from dataclasses import dataclass
from typing import NamedTuple

from phanloai.output.formats import Field
from phanloai.sources.article import Article

UNUSABLE = ("unreadable", "empty", "foreign", "garbled")
"""The problems of articles that `train` cannot learn from."""


class Finding(NamedTuple):
    """One problem. docs/audit.md lists the kinds."""

    id: str | int | None
    """The article's, or None for a problem of a whole topic."""
    problem: str
    confidence: float | None
    """From 0 to 1. For a copy, its similarity to its original."""
    label: str | None
    detail: str
    suggested: str | None = None
    """The topic that the article seems to belong in, or that its topic resembles."""
    words: tuple[str, ...] = ()
    copy_of: str | int | None = None
    title: str | None = None


_TYPES = {"confidence": Field("confidence", float), "words": Field("words", [str], "; ".join)}
FIELDS = tuple(_TYPES.get(name, Field(name)) for name in Finding._fields)
"""The columns of a finding, when it is written to a file."""


def about(article: Article, problem: str, confidence: float, detail: str) -> Finding:
    """A finding about one article."""
    return Finding(article.id, problem, round(confidence, 4), article.label, detail, title=article.headline)


@dataclass(frozen=True, repr=False)
class Audit:
    """`findings` has the most certain first, and those about whole topics last."""

    findings: list[Finding]
    articles: list[Article]
    places: list[int | None]
    """For each finding, its article's place in `articles`, as ids may repeat."""
    redundant: frozenset[int]
    """The places of the copies that are safe to drop."""

    def __repr__(self) -> str:
        return f"<Audit: {len(self.findings):,} findings in {len(self.articles):,} articles>"
