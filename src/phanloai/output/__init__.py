"""One writer for each format of results. In all of them, users' text stays text."""
