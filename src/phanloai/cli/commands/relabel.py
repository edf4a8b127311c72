from phanloai.cli import options
from phanloai.cli.archive_options import db_option, model_option
from phanloai.cli.console import counted, progress, say
from phanloai.nightly.labelling import relabel


@options.command("phanloai relabel --model mine.model")
@db_option
@model_option
@options.path_option("--digest", metavar="DIR", help="Where to write the digest.  [default: where the last run did]")
def command(db: str | None, model: str | None, digest: str | None) -> None:
    """Corrections and marks stay, and the digest is written again. Give the same --model to later runs."""
    done = relabel(db, model, digest, progress)
    say(f"Labelled {counted(done.articles, 'article')} with model {done.model}; {done.changed:,} changed topic.")
