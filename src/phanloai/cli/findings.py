"""Showing which articles and words were found for each defined topic or subject."""

from collections.abc import Iterable, Iterator

import click

from phanloai.cli.console import as_lines, counted
from phanloai.definitions.findings import Finding
from phanloai.strings import some_of


def show_findings(findings: Iterable[Finding], total: int) -> None:
    """A paragraph each on standard output. `total` is the number of articles that were searched."""
    for finding in findings:
        click.echo(as_lines(_lines(finding, total)).encode())


def _lines(finding: Finding, total: int) -> Iterator[str]:
    heading = f"{finding.name} ({finding.kind} {finding.label})"
    if finding.articles:
        yield f"{heading}: {counted(finding.articles, 'article')}, {finding.articles / total:.1%}"
    else:
        left_out = " It is left out of the model." if finding.kind == "topic" and not finding.words else ""
        yield f"{heading}: found nothing.{left_out} Give other words, or examples."
    yield from (f"    {title}" for title in finding.titles)
    if finding.words:
        yield f"  Learnt: {', '.join(finding.words)}"
    if finding.only_phrases:
        yield "  Too few articles to learn from, so it matches only the articles that contain its words."
    if finding.absent_words:
        yield f"  No article contains: {some_of(finding.absent_words)}"
