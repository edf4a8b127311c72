from phanloai.cli import options
from phanloai.cli.archive_options import db_option, digest_option, model_option
from phanloai.cli.console import counted, progress, say
from phanloai.nightly.labelling import relabel


@options.command("phanloai relabel --model mine.model")
@db_option
@model_option
@digest_option()
def command(db: str | None, model: str | None, folder: str | None) -> None:
    """Your corrections and marks are kept, and the briefing is written again. If you give --model here, give the same
    one to later runs.
    """
    done = relabel(db, model, folder, progress)
    say(f"Labelled {counted(done.articles, 'article')} with model {done.model}; {done.changed:,} changed topic.")
