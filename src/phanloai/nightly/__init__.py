"""Work on the archive, as plain functions that return data: a run, the digest, export, status and upkeep."""
