"""`phanloai relabel`"""

import click

from phanloai.cli.archive_options import db_option, model_option
from phanloai.cli.console import counted, say
from phanloai.cli.options import examples


@click.command("relabel", epilog=examples("phanloai relabel --model mine.model"))
@db_option
@model_option
def command(db: str | None, model_path: str | None) -> None:
    """Label the whole archive with another model.

    Corrections stay. Give the same --model to later runs.
    """
    from phanloai.nightly.labelling import relabel

    done = relabel(db, model_path)
    say(f"Labelled {counted(done.articles, 'article')} with model {done.model}; {done.changed:,} changed topic.")
