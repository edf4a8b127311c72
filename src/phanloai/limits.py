"""Limits on size and nesting, set well above real use. Input past one is refused quickly, by name."""

MEGABYTE = 1 << 20

ARTICLE_BYTES = 16 * MEGABYTE
"""One article: a file, a saved page, a line of JSON Lines or a cell of CSV."""

MODEL_BYTES = 2048 * MEGABYTE
"""A model file's contents, unpacked."""
