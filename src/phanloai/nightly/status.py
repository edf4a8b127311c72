"""How the nightly work is going."""

from phanloai.store.archive import Location, archive_path, open_archive, snapshot
from phanloai.store.status import Status, read_status


def status(db: Location = None, runs: int = 7) -> Status:
    """The last `runs` runs, the listed feeds that need a look, and how often the model agrees with the outlets."""
    with open_archive(db) as database, snapshot(database):
        return read_status(database, str(archive_path(db)), runs)
