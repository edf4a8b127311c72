from dataclasses import asdict

import click

from phanloai.cli import options
from phanloai.cli.archive_options import db_option
from phanloai.cli.console import counted, progress, say
from phanloai.cli.findings import show_findings
from phanloai.cli.output import Output
from phanloai.nightly import subjects
from phanloai.output.formats import RECORD_FORMATS, Field, write_records
from phanloai.output.terminal import Column, write_table
from phanloai.store.archive import archive_path
from phanloai.store.subjects import StoredSubject
from phanloai.strings import well_formed

_FIELDS = (
    *map(Field, ("label", "name")),
    Field("is_own", bool),
    *(Field(name, [str], "; ".join) for name in ("words", "phrases")),
    Field("articles", int),
    *(Field(name, bool) for name in ("is_applied", "is_provisional")),
)
_COLUMNS = (Column("Subject"), Column("Label"), Column("Articles", right=True), Column("Defined by", cut="end"))
_name_argument = click.argument("name", type=well_formed)


@options.group("phanloai subjects add mine.toml", "phanloai subjects list")
def command() -> None:
    """A subject is something that you follow, such as banking or one company. An article has one topic, and any number
    of subjects.
    """


@command.command(examples=["phanloai subjects add mine.toml"])
@click.argument("file", type=options.ANY_PATH, metavar="FILE")
@db_option
def add(file: str, db: str | None) -> None:
    """Add the subjects that a TOML file defines.

    Stored articles get the subjects now, and new articles in every later run. If a subject already exists, it is
    replaced, and the articles that you marked for it stay marked.

    In FILE, each subject has a name and a few words. docs/subjects.md shows how to write it.
    """
    added = subjects.add_subjects(file, db, progress)
    if added.articles:
        show_findings(added.findings, added.articles)
    later = "" if added.articles else " The archive has no articles yet, so later runs will learn from theirs."
    say(f"Saved {counted(len(added.findings), 'subject')}.{later}")


@command.command("list", examples=["phanloai subjects list", "phanloai subjects list -o subjects.xlsx"])
@db_option
@options.output_options("table", *RECORD_FORMATS)
def show(db: str | None, output: Output) -> None:
    """Show the subjects, and how many articles each has.

    The list has your own subjects and the model's.
    """
    output.check(str(archive_path(db)))
    found = subjects.list_subjects(db)
    if not found:
        say("The archive has no subjects yet. Add some with `phanloai subjects add FILE`, or in `phanloai serve`.")
    if not all(one.is_applied for one in found):
        say("Some are not yet applied to every article. The next run completes that.")
    with output.open() as stream:
        if output.format == "table":
            rows = [(one.name, one.label, f"{one.articles:,}", _defined_by(one)) for one in found]
            write_table(stream, _COLUMNS, rows)
        else:
            write_records(stream, output.format, _FIELDS, map(asdict, found))


@command.command(examples=['phanloai subjects rename ngan-hang "Tài chính"'])
@_name_argument
@click.argument("new_name", type=well_formed)
@db_option
def rename(name: str, new_name: str, db: str | None) -> None:
    """Give a subject another name.

    NAME is its name or its label, as `subjects list` shows them. The label does not change.
    """
    renamed = subjects.rename_subject(name, new_name, db)
    say(f"The subject {renamed.label} is now called {renamed.name}.")
    subjects.apply_subjects(db, progress)


@command.command(examples=['phanloai subjects merge Vietcombank "Ngân hàng"'])
@_name_argument
@click.argument("into", type=well_formed)
@db_option
def merge(name: str, into: str, db: str | None) -> None:
    """Merge the subject NAME into the subject INTO.

    Give each by name or label. INTO keeps the articles and marks of both, and gets every new article that matches
    either.
    """
    merged = subjects.merge_subjects(name, into, db)
    say(f"{merged.name} now has {counted(merged.articles, 'article')}.")
    subjects.apply_subjects(db, progress)


@command.command(examples=["phanloai subjects remove ngan-hang"])
@_name_argument
@db_option
def remove(name: str, db: str | None) -> None:
    """Stop following a subject.

    NAME is its name or its label, as `subjects list` shows them. Its articles stay in the archive. If it had replaced
    one of the model's subjects, that one comes back.
    """
    say(f"Removed the subject {subjects.remove_subject(name, db).name}.")
    subjects.apply_subjects(db, progress)


def _defined_by(subject: StoredSubject) -> str:
    return "; ".join(subject.words + subject.phrases) or ("you" if subject.is_own else "the model")
