"""Deleting old articles, which happens only on request."""

from datetime import date

from phanloai.store.archive import Location, working_on
from phanloai.store.pruning import Pruning, delete_older


def prune(before: date, db: Location = None, *, corrected: bool = False, dry_run: bool = False) -> Pruning:
    """Delete the articles of the days before `before`, and shrink the file. Feeds will not bring them back."""
    with working_on(db) as database:
        return delete_older(database, before, bool(corrected), dry_run)
