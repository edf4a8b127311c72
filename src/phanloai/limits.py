"""Limits on size and nesting, set well above real use. Input past one is refused quickly, by name.

docs/limits.md lists them for users.
"""

MEGABYTE = 1 << 20

# Files and folders

ARTICLE_BYTES = 16 * MEGABYTE
"""One article: a file, a saved page, a line of JSON Lines or a cell of CSV."""

DOCUMENT_BYTES = 128 * MEGABYTE
"""A file that is parsed whole: a PDF, a Word file or a JSON array."""

PDF_PAGES = 500
FOLDER_DEPTH = 100

SKIPPED_BYTES = 256 * MEGABYTE
"""How far a reader looks for the end of an overlong line before it gives up the rest of the file."""

BLANK_LINES = 2_000_000
"""Blank lines in a row, in JSON Lines or CSV. A whole empty Excel sheet has about half as many."""

HEADER_ROWS = 50
"""How far down a table its header may be."""

# HTML, saved or crawled

PAGE_TAGS = 300_000
"""The elements of one page, each with its closing tag."""

PAGE_DEPTH = 1000
TAG_ATTRIBUTES = 500

# Crawling

PAGE_BYTES = ARTICLE_BYTES
FEED_BYTES = 8 * MEGABYTE
ROBOTS_BYTES = MEGABYTE
"""Each limit applies before and after decompression. Of a longer robots.txt, only this much is read."""

SITEMAP_BYTES = 50 * MEGABYTE
"""Likewise. The sitemaps protocol allows no more."""

SITEMAPS = 5000
SITEMAP_DEPTH = 5
SITEMAP_ARTICLES = 500_000
"""Of one outlet in one `crawl --since`: the sitemaps that are read, their nesting, and the articles they give."""

FEEDS_TRIED = 200
"""The addresses that `feeds add` tries for one outlet."""

HEADER_BYTES = 256 * 1024
COMPRESSION_LAYERS = 4
COMPRESSED_PARTS = 20_000
"""Of one response: its headers, the codings in `Content-Encoding`, and its gzip members or zstd frames."""

COOKIES = 100
COOKIE_BYTES = 8000
"""Of one outlet, all together. Servers commonly refuse a longer header."""

TAGS_PER_ITEM = 20_000
REDIRECTS = 8
URL_CHARACTERS = 4000

TITLE_CHARACTERS = 500
LEAD_CHARACTERS = 2000
"""A longer title or lead is stored cut, not refused."""

# Models and their evaluation

MODEL_BYTES = 2048 * MEGABYTE
"""A model file's contents, unpacked."""

MODEL_TOPICS = 1_000
"""The topics of a training corpus."""

SUBJECTS = 1_000
"""The subjects of a model, a definitions file or an archive."""

DEFINITION_PHRASES = 10_000
PHRASE_CHARACTERS = 200
"""The words or phrases of one definition, and the length of one word."""

MOST_LABELS = 2000
"""The labels of an evaluation or of a table's target. The confusion matrix grows with the square of this."""

COMPARISON_SHEET_CELLS = 500_000
"""More predictions than this are left out of a comparison's workbook, which is slow to write."""
GRID_SETTINGS = 2_000
"""The combinations that one comparison tries."""

# The archive

QUERY_CHARACTERS = 1000
"""Of one search, or of one of a subject's phrases."""

OWN_TOPICS = 500
TOPIC_NAME_CHARACTERS = 60
"""The topics that users add, and the name of one."""

# Tables

TABLE_BYTES = 1024 * MEGABYTE
"""A CSV or .xlsx file, which is read whole."""

TABLE_COLUMNS = 16_384
"""As many as a sheet of Excel has."""

TABLE_CELLS = 200_000_000
"""Rows times columns, empty ones too."""

SHEET_CELLS = 50_000_000
"""From A1 to the last cell that holds a value. The library sets aside memory for each."""

COLUMN_VALUES = 10_000
"""The distinct values of a categorical column."""

TABLE_FOLDS = 1000

# The web app

REQUEST_BYTES = 32 * MEGABYTE
"""The body of one request, uploads included."""

CONNECTIONS = 200
"""Open at once. Further clients wait, while those that have stalled are dropped."""

API_TEXTS = 50_000
API_ARTICLES = 500
"""The texts that one call labels, and the archived articles that one call lists."""

TRY_ARTICLES = 500
TRY_CHARACTERS = 4_000_000
"""Of all the texts on one Try page."""

TYPED_CASES = 20
"""The cases typed into the Table page at once."""

KEPT_BYTES = 256 * MEGABYTE
KEPT_FILES = 200
KEPT_SECONDS = 12 * 3600
"""Uploads held in memory between requests. Past any of these, the least recently used goes."""
