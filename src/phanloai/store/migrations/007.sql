-- The index that searches read, in blocks of 2,048 ids. store/search_index.py fills it, as the last step of migrating.
-- The FTS5 table `search` can tell neither diacritics nor punctuation. It stays, for users' own SQL.
CREATE TABLE search_blocks (
    block INTEGER PRIMARY KEY,
    checksum INTEGER NOT NULL,
    starts BLOB NOT NULL
);

CREATE TABLE search_postings (
    id INTEGER PRIMARY KEY,
    checksum INTEGER NOT NULL,
    postings BLOB NOT NULL
);

-- Articles whose text has changed since their block was written. A search reads these itself.
CREATE TABLE unindexed (article INTEGER PRIMARY KEY);
INSERT INTO unindexed SELECT article FROM bodies;

CREATE TRIGGER note_new_body AFTER INSERT ON bodies BEGIN
    INSERT INTO unindexed VALUES (new.article) ON CONFLICT (article) DO NOTHING;
END;
CREATE TRIGGER note_changed_body AFTER UPDATE ON bodies BEGIN
    INSERT INTO unindexed VALUES (old.article), (new.article) ON CONFLICT (article) DO NOTHING;
END;
CREATE TRIGGER note_deleted_body AFTER DELETE ON bodies BEGIN
    INSERT INTO unindexed VALUES (old.article) ON CONFLICT (article) DO NOTHING;
END;
CREATE TRIGGER note_changed_title AFTER UPDATE OF title, lead ON articles BEGIN
    INSERT INTO unindexed VALUES (new.id) ON CONFLICT (article) DO NOTHING;
END;
CREATE TRIGGER note_replaced_article AFTER INSERT ON articles BEGIN
    INSERT INTO unindexed SELECT article FROM bodies WHERE article = new.id ON CONFLICT (article) DO NOTHING;
END;
CREATE TRIGGER note_deleted_block AFTER DELETE ON search_blocks BEGIN
    INSERT INTO unindexed SELECT article FROM bodies WHERE article BETWEEN old.block << 11 AND (old.block << 11) + 2047
        ON CONFLICT (article) DO NOTHING;
END;

-- What a search sorts, filters and counts by, for a whole block. Any change drops the row, which is then made again.
CREATE TABLE search_facets (
    block INTEGER PRIMARY KEY,
    checksum INTEGER NOT NULL,
    names BLOB NOT NULL,
    facets BLOB NOT NULL
);

CREATE TRIGGER drop_facets_of_new AFTER INSERT ON articles BEGIN
    DELETE FROM search_facets WHERE block = new.id >> 11;
END;
CREATE TRIGGER drop_facets_of_changed
AFTER UPDATE OF predicted, correction, alternatives, model, outlet, published, added, story ON articles BEGIN
    DELETE FROM search_facets WHERE block = new.id >> 11;
END;

-- An outlet's list shows its reprints, which the tables of counts leave out.
CREATE INDEX reprints_by_topic ON articles (topic, outlet, dated) WHERE copy_of IS NOT NULL;
CREATE INDEX reprints_by_subject ON article_subjects (subject, topic, outlet, dated, is_copy) WHERE is_copy;

-- The tables of counts also leave out the articles that have no topic.
CREATE INDEX articles_without_topic ON articles (outlet, dated, copy_of) WHERE topic IS NULL;

-- What the reading room answered to each recent change, so that one that is sent twice is made once.
CREATE TABLE receipts (
    token TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    answer TEXT NOT NULL,
    added TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX receipts_by_age ON receipts (kind, added);
