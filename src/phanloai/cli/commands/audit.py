import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

import click

import phanloai
from phanloai.audit.cleaning import (
    MIN_CONFIDENCE,
    WRONG_LABELS,
    Cleaned,
    check_destination,
    check_outside,
    clean,
    write_corpus,
)
from phanloai.audit.findings import FIELDS, Audit, Finding
from phanloai.cli import options
from phanloai.cli.console import as_lines, counted
from phanloai.cli.inputs import Inputs
from phanloai.cli.output import Output
from phanloai.cli.training_options import kind_option
from phanloai.output.formats import RECORD_FORMATS, Field, write_records
from phanloai.sources.article import Article

_SHOWN, _WORDS_SHOWN = 5, 4
_HEADINGS = {
    "label": "Labels that may be wrong",
    "conflict": "Copies with another label than their original",
    "copy": "Copies and reprints",
    "unreadable": "Unreadable or unlabelled",
    "empty": "Empty texts",
    "foreign": "Texts that are not Vietnamese",
    "garbled": "Garbled texts",
    "giveaway": "Words that give the label away",
    "confused-topics": "Topics that the model cannot tell apart",
    "tiny-topic": "Tiny topics",
}


@options.command(
    "phanloai audit corpus/sample",
    "phanloai audit news.csv -o findings.xlsx",
    "phanloai audit corpus/sample --clean cleaned -o findings.csv",
)
@options.output_options("text", *RECORD_FORMATS)
@options.path_option(
    "--clean", "cleaned_path", metavar="PATH", help="Write a cleaned copy: a new folder, or a file such as clean.csv."
)
@click.option(
    "--wrong-labels",
    type=click.Choice(WRONG_LABELS, case_sensitive=False),
    help=f"What the cleaned copy does with a wrong label.  [default: {WRONG_LABELS[0]}]",
)
@click.option(
    "--min-confidence",
    type=options.probability,
    metavar="P",
    help=f"The cleaned copy treats a label as wrong at this confidence or above.  [default: {MIN_CONFIDENCE}]",
)
@kind_option
@options.corpus_options
def command(paths: tuple[str, ...], output: Output, cleaned_path: str | None, kind: str | None, **chosen: Any) -> None:
    """A CORPUS is a folder with a subfolder per topic, or a JSON Lines, CSV or Excel file with the columns text and
    label. It is never changed.

    The command prints a summary. With -o or --format it lists every finding, the most certain first. --clean writes a
    copy of the corpus without duplicates, clearly wrong labels, and empty, foreign or garbled texts.
    """
    policy = {name: value for name in ("wrong_labels", "min_confidence") if (value := chosen.pop(name)) is not None}
    inputs, articles = Inputs(paths, **chosen, with_rows=cleaned_path is not None), list[Article]()
    _check_paths(paths, output, cleaned_path)
    if policy and cleaned_path is None:
        raise click.UsageError("--wrong-labels and --min-confidence apply to the cleaned copy. Add --clean PATH.")
    for _ in inputs.corpus(on_read=articles.append):
        pass
    audit = phanloai.audit_corpus(articles, kind=kind)
    cleaned = None if cleaned_path is None else clean(audit, **policy)
    notes = [f"Audited {counted(len(articles), 'article')}: {counted(len(audit.findings), 'finding')}.", *output.note]
    if cleaned and cleaned_path:
        write_corpus(cleaned.articles, cleaned_path)
        notes += _changes(cleaned, cleaned_path)
    with output.open() as stream:
        if output.format == "text":
            _write_summary(stream, audit)
        else:
            _write_findings(stream, output.format, audit, cleaned)
    if output.format == "text" and audit.findings:
        notes.append("To list every finding, add -o findings.xlsx.")
    elif output.path:
        _write_summary(sys.stdout.buffer, audit)
    inputs.finish(*notes)


def _check_paths(corpus: tuple[str, ...], output: Output, cleaned_path: str | None) -> None:
    if output.path:
        check_outside(output.path, corpus)
    if cleaned_path is not None:
        check_destination(cleaned_path, corpus)
        if output.path and Path(output.path).resolve().is_relative_to(Path(cleaned_path).resolve()):
            raise click.UsageError("--output must be outside --clean. Choose another name for one of them.")
    output.check(*corpus)


def _write_findings(stream: BinaryIO, output_format: str, audit: Audit, cleaned: Cleaned | None) -> None:
    records = [finding._asdict() for finding in audit.findings]
    if cleaned:
        for record, action in zip(records, cleaned.actions, strict=True):
            record["action"] = action
    write_records(stream, output_format, [*FIELDS, Field("action")] if cleaned else FIELDS, records)


def _write_summary(stream: BinaryIO, audit: Audit) -> None:
    stream.write(as_lines(_summary(audit)).encode())
    stream.flush()


def _summary(audit: Audit) -> Iterator[str]:
    by_problem: dict[str, list[Finding]] = defaultdict(list)
    for finding in audit.findings:
        by_problem[finding.problem].append(finding)
    for problem, heading in _HEADINGS.items():
        if findings := by_problem[problem]:
            yield f"{heading}: {len(findings):,}"
            for finding in findings[:_SHOWN]:
                yield f"  {finding.detail}" if finding.id is None else f"  {finding.id}: {finding.detail}"
                if problem == "label":
                    yield f"    {finding.title}"
                    yield f"    because of: {', '.join(finding.words[:_WORDS_SHOWN])}"
            yield from [f"  and {len(findings) - _SHOWN:,} more", ""] if len(findings) > _SHOWN else [""]
    if not audit.findings:
        yield "No problem was found."


def _changes(cleaned: Cleaned, path: str) -> Iterator[str]:
    yield f"Wrote {counted(len(cleaned.articles), 'article')} to {path}."
    if cleaned.dropped:
        reasons = ", ".join(f"{problem}: {count:,}" for problem, count in cleaned.dropped.items())
        yield f"Dropped {sum(cleaned.dropped.values()):,} ({reasons})."
    if cleaned.relabelled:
        yield f"Relabelled {cleaned.relabelled:,}."
    if cleaned.relabelled or "label" in cleaned.dropped:
        yield "A model chose those labels, so models score a little too well on this copy."
