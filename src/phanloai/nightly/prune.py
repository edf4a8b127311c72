"""Deleting old articles, which happens only on request."""

from dataclasses import dataclass
from datetime import date

from phanloai.store import pruning
from phanloai.store.archive import Location, working_on


@dataclass(frozen=True)
class Pruning:
    """`kept` counts the old articles that stay because someone corrected or pasted them."""

    deleted: int
    kept: int


def prune(before: date, db: Location = None, *, corrected: bool = False, dry_run: bool = False) -> Pruning:
    """Delete the articles of the days before `before`, and shrink the file. Feeds will not bring them back."""
    with working_on(db) as database:
        old = pruning.older_than(database, before)
        unwanted = [article for article, is_peoples_work in old if corrected or not is_peoples_work]
        if unwanted and not dry_run:
            pruning.delete(database, unwanted, before, bool(corrected))
        return Pruning(len(unwanted), len(old) - len(unwanted))
