"""Limits on size and nesting, set well above real use. Input past one is refused quickly, by name."""

MEGABYTE = 1 << 20

ARTICLE_BYTES = 16 * MEGABYTE
"""One article: a file, a saved page, a line of JSON Lines or a cell of CSV."""

MODEL_BYTES = 2048 * MEGABYTE
"""A model file's contents, unpacked."""

DOCUMENT_BYTES = 128 * MEGABYTE
"""A file that is parsed whole: a PDF, a Word file or a JSON array."""

PDF_PAGES = 500
"""The pages of one PDF article."""

SKIPPED_BYTES = 256 * MEGABYTE
"""How far a reader looks for the end of an overlong line before it gives up the rest of the file."""

BLANK_LINES = 2_000_000
"""Blank lines in a row, in JSON Lines or CSV. A whole empty Excel sheet has about half as many."""

HEADER_ROWS = 50
"""How far down a table its header may stand."""

FOLDER_DEPTH = 100
"""Folders within folders."""
