"""The archive: one SQLite file. docs/archive.md describes its tables."""
