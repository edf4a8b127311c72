-- Times are UTC, as 2026-11-07T01:06:00Z. docs/archive.md describes every column.

CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    command TEXT NOT NULL,
    started TEXT NOT NULL,
    finished TEXT,
    interruptions INTEGER NOT NULL DEFAULT 0,
    feeds INTEGER NOT NULL DEFAULT 0,
    pages INTEGER NOT NULL DEFAULT 0,
    new_articles INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE failures (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    kind TEXT NOT NULL,
    url TEXT NOT NULL,
    cause TEXT NOT NULL,
    message TEXT NOT NULL
);
CREATE INDEX failures_by_run ON failures (run);

CREATE TABLE feeds (
    id INTEGER PRIMARY KEY,
    url TEXT NOT NULL UNIQUE,
    topic TEXT,
    listed INTEGER NOT NULL DEFAULT 1,
    max_age_days REAL,
    etag TEXT,
    last_modified TEXT,
    checked TEXT,
    succeeded TEXT,
    newest TEXT,
    failures INTEGER NOT NULL DEFAULT 0,
    error TEXT
);

CREATE TABLE models (
    fingerprint TEXT PRIMARY KEY,
    topics TEXT NOT NULL,
    added TEXT NOT NULL,
    path TEXT,
    parent TEXT REFERENCES models,
    adopted TEXT,
    scores TEXT
);

CREATE TABLE topics (
    label TEXT PRIMARY KEY,
    name TEXT NOT NULL
);

CREATE TABLE articles (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    url TEXT,
    outlet TEXT NOT NULL DEFAULT '',
    title TEXT NOT NULL,
    lead TEXT NOT NULL DEFAULT '',
    published TEXT,
    added TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    source TEXT NOT NULL,
    note TEXT,
    run INTEGER REFERENCES runs,
    labelled_run INTEGER REFERENCES runs,
    compared INTEGER NOT NULL DEFAULT 0,
    copy_of INTEGER REFERENCES articles ON DELETE SET NULL,
    feed_topic TEXT,
    predicted TEXT,
    confidence REAL,
    alternatives TEXT NOT NULL DEFAULT '[]',
    reason TEXT,
    model TEXT REFERENCES models,
    correction TEXT,
    corrected TEXT,
    topic TEXT GENERATED ALWAYS AS (coalesce(correction, predicted)),
    dated TEXT GENERATED ALWAYS AS (min(coalesce(published, added), added)),
    day TEXT GENERATED ALWAYS AS (date(dated, '+7 hours'))
);
CREATE INDEX articles_by_date ON articles (dated);
CREATE INDEX articles_by_topic ON articles (topic, dated);
CREATE INDEX articles_by_outlet ON articles (outlet, dated);
CREATE INDEX articles_by_outlet_and_topic ON articles (outlet, topic, dated);
CREATE INDEX articles_by_run ON articles (run);
CREATE INDEX articles_by_labelled_run ON articles (labelled_run);
CREATE INDEX articles_by_original ON articles (copy_of) WHERE copy_of IS NOT NULL;
CREATE INDEX articles_to_compare ON articles (id) WHERE compared = 0;
CREATE INDEX articles_to_label ON articles (id) WHERE model IS NULL;
CREATE INDEX articles_by_doubt ON articles (confidence) WHERE correction IS NULL AND confidence IS NOT NULL;
CREATE INDEX articles_in_dispute ON articles (dated) WHERE correction IS NULL AND feed_topic <> predicted;
CREATE INDEX articles_by_correction ON articles (corrected) WHERE correction IS NOT NULL;

CREATE TABLE bodies (
    article INTEGER PRIMARY KEY REFERENCES articles ON DELETE CASCADE,
    text TEXT NOT NULL
);

CREATE TABLE article_feeds (
    article INTEGER NOT NULL REFERENCES articles ON DELETE CASCADE,
    feed INTEGER NOT NULL REFERENCES feeds,
    PRIMARY KEY (article, feed)
) WITHOUT ROWID;

CREATE TABLE lessons (
    article INTEGER NOT NULL REFERENCES articles ON DELETE CASCADE,
    model TEXT NOT NULL REFERENCES models,
    topic TEXT NOT NULL,
    PRIMARY KEY (article, model)
) WITHOUT ROWID;

-- A key outlives its article, so that a feed does not bring back what was pruned.
CREATE TABLE article_keys (
    key TEXT PRIMARY KEY,
    article INTEGER REFERENCES articles ON DELETE SET NULL
) WITHOUT ROWID;
CREATE INDEX keys_by_article ON article_keys (article);

CREATE TABLE queue (
    article INTEGER PRIMARY KEY REFERENCES articles ON DELETE CASCADE,
    trusted INTEGER NOT NULL,
    tries INTEGER NOT NULL DEFAULT 0,
    tried_run INTEGER
);

CREATE TABLE pauses (
    address TEXT PRIMARY KEY,
    until REAL NOT NULL
) WITHOUT ROWID;

CREATE TABLE sketches (
    hash INTEGER NOT NULL,
    article INTEGER NOT NULL REFERENCES articles ON DELETE CASCADE,
    PRIMARY KEY (hash, article)
) WITHOUT ROWID;
CREATE INDEX sketches_by_article ON sketches (article);

-- Labelled articles, without copies. Triggers keep it, so that a chart need not read the articles.
CREATE TABLE daily_counts (
    day TEXT NOT NULL,
    topic TEXT NOT NULL,
    outlet TEXT NOT NULL,
    articles INTEGER NOT NULL,
    PRIMARY KEY (day, topic, outlet)
) WITHOUT ROWID;

CREATE TRIGGER count_inserted AFTER INSERT ON articles WHEN new.topic IS NOT NULL AND new.copy_of IS NULL BEGIN
    INSERT INTO daily_counts VALUES (new.day, new.topic, new.outlet, 1)
        ON CONFLICT (day, topic, outlet) DO UPDATE SET articles = articles + 1;
END;
CREATE TRIGGER count_updated AFTER UPDATE OF predicted, correction, copy_of, outlet, published, added ON articles BEGIN
    UPDATE daily_counts SET articles = articles - 1
        WHERE (day, topic, outlet) = (old.day, old.topic, old.outlet) AND old.copy_of IS NULL;
    INSERT INTO daily_counts SELECT new.day, new.topic, new.outlet, 1 WHERE new.topic IS NOT NULL AND new.copy_of IS NULL
        ON CONFLICT (day, topic, outlet) DO UPDATE SET articles = articles + 1;
END;
CREATE TRIGGER count_deleted AFTER DELETE ON articles WHEN old.copy_of IS NULL BEGIN
    UPDATE daily_counts SET articles = articles - 1 WHERE (day, topic, outlet) = (old.day, old.topic, old.outlet);
END;

-- The same over all days, so that the counts beside a list cost no more as the archive ages.
CREATE TABLE totals (
    topic TEXT NOT NULL,
    outlet TEXT NOT NULL,
    articles INTEGER NOT NULL,
    PRIMARY KEY (topic, outlet)
) WITHOUT ROWID;

CREATE TRIGGER total_inserted AFTER INSERT ON daily_counts BEGIN
    INSERT INTO totals VALUES (new.topic, new.outlet, new.articles)
        ON CONFLICT (topic, outlet) DO UPDATE SET articles = articles + new.articles;
END;
CREATE TRIGGER total_updated AFTER UPDATE ON daily_counts BEGIN
    UPDATE totals SET articles = articles + new.articles - old.articles WHERE (topic, outlet) = (new.topic, new.outlet);
END;

-- The tokenizer drops accents and case. Đ is a letter of its own to Unicode, so the view spells it D.
-- The index holds no text of its own. An article enters it when it gets its row in `bodies`.
CREATE VIEW searchable (id, title, lead, text) AS
    SELECT id,
        replace(replace(replace(title, 'đ', 'd'), 'Đ', 'D'), 'Ð', 'D'),
        replace(replace(replace(lead, 'đ', 'd'), 'Đ', 'D'), 'Ð', 'D'),
        replace(replace(replace(text, 'đ', 'd'), 'Đ', 'D'), 'Ð', 'D')
    FROM articles JOIN bodies ON article = id;

CREATE VIRTUAL TABLE search USING fts5 (
    title, lead, text, content = searchable, content_rowid = id, tokenize = 'unicode61 remove_diacritics 2'
);

CREATE TRIGGER index_new_body AFTER INSERT ON bodies BEGIN
    INSERT INTO search (rowid, title, lead, text) SELECT * FROM searchable WHERE id = new.article;
END;
CREATE TRIGGER unindex_old_body BEFORE UPDATE ON bodies BEGIN
    INSERT INTO search (search, rowid, title, lead, text) SELECT 'delete', * FROM searchable WHERE id = old.article;
END;
CREATE TRIGGER index_changed_body AFTER UPDATE ON bodies BEGIN
    INSERT INTO search (rowid, title, lead, text) SELECT * FROM searchable WHERE id = new.article;
END;
CREATE TRIGGER unindex_deleted_body BEFORE DELETE ON bodies BEGIN
    INSERT INTO search (search, rowid, title, lead, text) SELECT 'delete', * FROM searchable WHERE id = old.article;
END;
CREATE TRIGGER unindex_old_title BEFORE UPDATE OF title, lead ON articles BEGIN
    INSERT INTO search (search, rowid, title, lead, text) SELECT 'delete', * FROM searchable WHERE id = old.id;
END;
CREATE TRIGGER index_changed_title AFTER UPDATE OF title, lead ON articles BEGIN
    INSERT INTO search (rowid, title, lead, text) SELECT * FROM searchable WHERE id = new.id;
END;
-- Before the cascade, while the view can still tell the index what to forget.
CREATE TRIGGER delete_body BEFORE DELETE ON articles BEGIN
    DELETE FROM bodies WHERE article = old.id;
END;
