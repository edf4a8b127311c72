-- Each day's briefing to each address. `address` is a hash, and `name` shows it without its secrets.
-- `articles` is how many the briefing had when it was `sent`, and `last_run` the last finished run in it.
-- `error` is null unless the last try failed.
CREATE TABLE deliveries (
    day TEXT NOT NULL,
    address TEXT NOT NULL,
    name TEXT NOT NULL,
    listed INTEGER NOT NULL DEFAULT 1,
    tries INTEGER NOT NULL DEFAULT 1,
    tried TEXT NOT NULL,
    sent TEXT,
    articles INTEGER,
    last_run INTEGER,
    error TEXT,
    PRIMARY KEY (address, day)
) WITHOUT ROWID;

-- A paused address, which may hold a token, is now kept as its hash.
DELETE FROM pauses WHERE address LIKE '%://%';

-- Shingles have new hashes. The next crawl makes the sketches again, and the reprints that are known stay.
UPDATE articles SET compared = 0 WHERE id IN (SELECT article FROM sketches);
DELETE FROM sketches;
