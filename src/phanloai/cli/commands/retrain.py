"""`phanloai retrain`"""

import sys
from dataclasses import asdict
from datetime import date
from typing import TYPE_CHECKING, Any

import click

from phanloai.cli.archive_options import Day, db_option, listing
from phanloai.cli.console import counted, say
from phanloai.cli.options import ANY_PATH, examples, format_option
from phanloai.output.terminal import Column, write_table
from phanloai.times import in_vietnam

if TYPE_CHECKING:
    from phanloai.nightly.retraining import Retraining


@click.command(
    "retrain", epilog=examples("phanloai retrain", "phanloai retrain --list", "phanloai retrain --restore previous")
)
@db_option
@click.option("--model", "-m", type=ANY_PATH, metavar="FILE", help="The model to update.  [default: the one in use]")
@click.option("--since", type=Day(), help="Skip older articles.")
@click.option("--dry-run", is_flag=True, help="Score the new model, and adopt nothing.")
@click.option("--list", "show", is_flag=True, help="Only list the kept models.")
@click.option("--restore", "name", metavar="MODEL", help="Only put a model back in use: its name, previous or bundled.")
@format_option("table", "json")
def command(
    db: str | None,
    model: str | None,
    since: date | None,
    dry_run: bool,
    show: bool,
    name: str | None,
    output_format: str,
) -> None:
    """Teach the model the archive's corrections and outlets' topics.

    The new model is adopted only if it is better on the newest labelled articles, which it has not learnt. Later runs
    use it. The old one is kept.
    """
    if show + (name is not None) + bool(model or since or dry_run) > 1:
        raise click.UsageError("--list and --restore each do one thing. Give either alone, or with --db.")
    from phanloai.json_text import to_json
    from phanloai.nightly import retraining

    result: Any
    if name is not None:
        result = {"in_use": retraining.restore(name, db)}
        say(f"Model {result['in_use']} is in use. `phanloai relabel` applies it to the stored articles.")
    elif show:
        result = retraining.kept_models(db)
        if output_format == "table":
            _list(result)
    else:
        _describe(done := retraining.retrain(db, model, since=since, dry_run=dry_run))
        result = asdict(done)
    if output_format == "json":
        sys.stdout.buffer.write(to_json(result, indent=True))


def _describe(done: "Retraining") -> None:
    if done.waiting:
        say(f"New topics that have too few articles yet: {listing(done.waiting)}")
    if done.old_accuracy is None or done.new_accuracy is None:
        say(f"Nothing new to learn; the newest {done.held_out:,} are held out. Model {done.old} stays in use.")
        return
    again = f" {done.relearnt:,} were learnt afresh, as a topic among them had changed." if done.relearnt else ""
    say(f"Learnt {counted(done.learnt, 'article')}, with {counted(done.corrections, 'correction')}.{again}")
    if done.new_topics:
        say(f"New topics: {', '.join(done.new_topics)}")
    say(f"On the {done.held_out:,} newest, held out: old model {done.old_accuracy:.1%}, new {done.new_accuracy:.1%}.")
    if done.adopted:
        say(f"Adopted model {done.new}. Runs without --model use it; `phanloai relabel` applies it to stored articles.")
        say(f"To go back: phanloai retrain --restore {done.old}")
    elif done.new_accuracy > done.old_accuracy:
        say("The new model is better. Without --dry-run it is adopted.")
    else:
        say(f"The new model is no better. Model {done.old} stays in use.")


def _list(kept: list[dict[str, Any]]) -> None:
    if not kept:
        say("No model is kept yet. `phanloai retrain` keeps each one that it adopts or replaces.")
    columns = [Column("Model"), Column("In use"), Column("Added"), Column("From"), Column("Topics", True)]
    rows = [
        (
            model["fingerprint"],
            "yes" if model["in_use"] else "",
            f"{in_vietnam(model['added']):%Y-%m-%d %H:%M}",
            model["parent"] or "",
            str(len(model["topics"])),
            "{old_accuracy:.1%} → {new_accuracy:.1%} of {held_out:,}".format(**model["scores"])
            if model["scores"]
            else "",
        )
        for model in kept
    ]
    write_table(sys.stdout.buffer, [*columns, Column("Held out")], rows)
