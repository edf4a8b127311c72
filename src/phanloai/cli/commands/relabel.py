from phanloai.cli import options
from phanloai.cli.archive_options import db_option, model_option
from phanloai.cli.console import counted, say
from phanloai.nightly.labelling import relabel


@options.command("phanloai relabel --model mine.model")
@db_option
@model_option
def command(db: str | None, model: str | None) -> None:
    """Corrections stay. Give the same --model to later runs."""
    done = relabel(db, model)
    say(f"Labelled {counted(done.articles, 'article')} with model {done.model}; {done.changed:,} changed topic.")
