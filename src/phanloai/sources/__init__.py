"""Files, corpora and HTML pages, read as a stream of articles."""
