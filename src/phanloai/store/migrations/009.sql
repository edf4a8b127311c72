-- An article that `crawl --since` fetched is no news. It gets no `labelled_run`, and so is in no briefing.
ALTER TABLE articles ADD backfilled INTEGER NOT NULL DEFAULT 0;

-- The pages that `crawl --since` asked for and did not keep, so that it need not ask again.
-- One that was read has its date and its `sections`, as JSON. One that failed is next due at `not_before`.
CREATE TABLE skipped_pages (
    key TEXT PRIMARY KEY,
    published TEXT,
    sections TEXT,
    not_before TEXT
) WITHOUT ROWID;
