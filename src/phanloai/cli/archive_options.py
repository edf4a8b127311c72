"""The options of the commands that work on the archive."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta

import click

from phanloai.cli.options import Decorator, model_option_with, path_option
from phanloai.times import VIETNAM


def day(value: str) -> date:
    """A day in Vietnam: `2026-11-07`, `today`, `yesterday`, `7d` for seven days ago, or an unambiguous `25/11/2026`."""
    text = value.strip().lower()
    text = {"today": "0d", "yesterday": "1d"}.get(text, text)
    with suppress(ValueError, OverflowError):
        if ago := re.fullmatch(r"(\d+) ?d(?:ays?)?", text):
            return datetime.now(VIETNAM).date() - timedelta(int(ago[1]))
        first, month, last = re.split("[-/.]", text)
        if len(first) == 4:
            return date(int(first), int(month), int(last))
        if len(last) == 4 and (int(first) > 12 or int(first) == int(month)):
            return date(int(last), int(month), int(first))
    advice = "Write 2026-11-07, today, yesterday, or 7d for a week ago"
    raise click.BadParameter(f"{value!r} is not clearly one day. {advice}.")


def digest_option(default: str = "where the last run wrote it") -> Decorator:
    return path_option("--digest", "folder", metavar="DIR", help=f"The folder for the briefing.  [default: {default}]")


db_option = path_option(
    "--db", help="The archive of fetched news.  [default: $PHANLOAI_DB, or archive.db in your data folder]"
)
model_option = model_option_with("the one that `retrain` adopted, or the bundled one")
