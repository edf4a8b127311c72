-- A key may belong to several articles, as a standing address does. A row is one way in which a feed listed one:
-- `published` is the item's date or '', and `wording` a hash of its title and summary, or 0 where they are not known.
-- A row outlives its article, so that a feed does not bring back what was pruned.
CREATE TABLE new_keys (
    key TEXT NOT NULL,
    published TEXT NOT NULL,
    wording INTEGER NOT NULL,
    article INTEGER REFERENCES articles ON DELETE SET NULL,
    PRIMARY KEY (key, published, wording)
) WITHOUT ROWID;
-- What has been pruned was older than all that is left.
INSERT INTO new_keys SELECT key, iif(id IS NULL, oldest, coalesce(published, '')), 0, id
    FROM article_keys LEFT JOIN articles ON id = article, (
        SELECT coalesce(min(dated), strftime('%Y-%m-%dT%H:%M:%SZ')) AS oldest
        FROM articles WHERE correction IS NULL AND source <> 'pasted'
    );
DROP TABLE article_keys;
ALTER TABLE new_keys RENAME TO article_keys;
CREATE INDEX keys_by_article ON article_keys (article);
CREATE INDEX articles_by_key ON article_keys (key, article);

-- What an Atom entry's id is made from. Schema 1 made it from the address.
ALTER TABLE articles ADD entry_id TEXT;
UPDATE articles SET entry_id = url;

-- The feed's own copy of the body, as HTML, for when the page cannot be had.
ALTER TABLE queue ADD content TEXT NOT NULL DEFAULT '';
ALTER TABLE queue ADD not_before TEXT;

-- Read every feed afresh, so that the pages which schema 1 gave up are queued again if they are still listed.
UPDATE feeds SET etag = NULL, last_modified = NULL;

CREATE TABLE robots (
    url TEXT PRIMARY KEY,
    text TEXT NOT NULL
);

CREATE INDEX articles_by_feed ON article_feeds (feed, article);

-- When an original goes, the earliest of its reprints takes its place.
CREATE TRIGGER keep_reprints_together BEFORE DELETE ON articles BEGIN
    UPDATE articles SET copy_of = (SELECT id FROM articles WHERE copy_of = old.id ORDER BY dated, id LIMIT 1)
        WHERE copy_of = old.id AND id <> (SELECT id FROM articles WHERE copy_of = old.id ORDER BY dated, id LIMIT 1);
END;
