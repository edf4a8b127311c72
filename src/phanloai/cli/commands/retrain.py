import sys
from dataclasses import asdict
from typing import Any

import click

from phanloai.cli import options
from phanloai.cli.archive_options import day, db_option
from phanloai.cli.console import counted, listing, say
from phanloai.json_text import to_json
from phanloai.nightly import retraining
from phanloai.output.terminal import Column, write_table
from phanloai.times import local_time


@options.command("phanloai retrain", "phanloai retrain --list", "phanloai retrain --restore previous")
@db_option
@options.path_option("--model", "-m", help="The model to update.  [default: the one in use]")
@click.option("--since", type=day, help="Learn only articles from this day on: 2026-11-07, or 30d for 30 days.")
@click.option("--dry-run", is_flag=True, help="Test the new model, but do not use it.")
@click.option("--list", "show", is_flag=True, help="List the saved models instead.")
@click.option("--restore", "name", metavar="MODEL", help="Go back to a model: its name, `previous` or `bundled`.")
@options.format_option("table", "json")
def command(db: str | None, show: bool, name: str | None, output_format: str, **chosen: Any) -> None:
    """It trains a new model and tests it on the newest labelled articles. The new model is adopted if it is clearly
    better, or has learnt a topic that you added, but never if it loses a topic. Later runs then use it. The old model
    is saved, so you can go back.
    """
    if show + (name is not None) + any(chosen.values()) > 1:
        raise click.UsageError("--list and --restore cannot be combined with other options, except --db and --format.")
    result: Any
    if name is not None:
        result = {"in_use": retraining.restore(name, db)}
        say(f"Model {result['in_use']} is in use. `phanloai relabel` applies it to the stored articles.")
    elif show:
        result = retraining.kept_models(db)
        if output_format == "table":
            _list(result)
    else:
        _describe(done := retraining.retrain(db, **chosen))
        result = asdict(done)
    if output_format == "json":
        sys.stdout.buffer.write(to_json(result, indent=True))


def _describe(done: retraining.Retraining) -> None:
    if done.waiting:
        say(f"New topics that have too few articles yet: {listing(done.waiting)}")
    if done.set_aside:
        say(f"Articles not learnt, as they may belong to a topic that their outlet lacks: {listing(done.set_aside)}")
    if done.new is None:
        say(f"{done.refusal} The newest {done.held_out:,} are held out. Model {done.old} stays in use.")
        return
    again = f" {done.relearnt:,} were learnt afresh, as a topic among them had changed." if done.relearnt else ""
    say(f"Learnt {counted(done.learnt, 'article')}, with {counted(done.corrections, 'correction')}.{again}")
    if done.new_topics:
        say(f"New topics: {', '.join(done.new_topics)}")
    for topic in done.own_topics.values():
        given = f"the old model finds {topic.before:,}, the new {topic.after:,}"
        say(f"{topic.name}: of its {counted(topic.articles, 'article')}, {given}.")
    if done.held_out:
        scores = f"old model {done.old_accuracy:.1%}, new {done.new_accuracy:.1%}"
        say(f"On the {done.held_out:,} newest, held out: {scores}.")
    if done.adopted:
        say(f"Adopted model {done.new}. Runs without --model use it; `phanloai relabel` applies it to stored articles.")
        say(f"To go back: phanloai retrain --restore {done.old}")
    elif done.refusal:
        say(f"{done.refusal} Model {done.old} stays in use.")
    else:
        say("The new model is better. Without --dry-run it is adopted.")


def _list(kept: list[dict[str, Any]]) -> None:
    if not kept:
        say("No model is kept yet. `phanloai retrain` keeps each one that it adopts or replaces.")
    columns = [Column("Model"), Column("In use"), Column("Added"), Column("From"), Column("Topics", True)]
    scores = "{old_accuracy:.1%} → {new_accuracy:.1%} of {held_out:,}"
    rows = [
        (
            model["fingerprint"],
            "yes" if model["in_use"] else "",
            local_time(model["added"]),
            model["parent"] or "",
            str(len(model["topics"])),
            scores.format(**model["scores"]) if (model["scores"] or {}).get("held_out") else "",
        )
        for model in kept
    ]
    write_table(sys.stdout.buffer, [*columns, Column("Held out")], rows)
