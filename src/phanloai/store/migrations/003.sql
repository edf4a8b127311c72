-- The subjects of the models that have labelled the archive, and the users' own, which replace those with their label.
-- A scorer is a Subject as JSON. A merged subject has several, and takes what any of them takes.
CREATE TABLE subjects (
    label TEXT PRIMARY KEY,
    model_name TEXT,
    model_scorers TEXT,
    own_name TEXT,
    own_scorers TEXT,
    words TEXT NOT NULL DEFAULT '[]',
    phrases TEXT NOT NULL DEFAULT '[]',
    removed INTEGER NOT NULL DEFAULT 0,
    unscored_up_to INTEGER NOT NULL DEFAULT 0,
    learn_again_at INTEGER,
    name TEXT GENERATED ALWAYS AS (coalesce(own_name, model_name)),
    scorers TEXT GENERATED ALWAYS AS (iif(removed, NULL, coalesce(own_scorers, model_scorers)))
);

CREATE TABLE subject_examples (
    subject TEXT NOT NULL REFERENCES subjects ON DELETE CASCADE,
    has INTEGER NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX examples_by_subject ON subject_examples (subject);

-- A mark outlives its article, so that the subject can still be learnt from its text.
CREATE TABLE marks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    subject TEXT NOT NULL REFERENCES subjects ON DELETE CASCADE,
    article INTEGER REFERENCES articles ON DELETE SET NULL,
    has INTEGER NOT NULL,
    text TEXT NOT NULL,
    UNIQUE (article, subject)
);
CREATE INDEX marks_by_subject ON marks (subject);

-- The last four columns repeat the article's, so that lists and counts need not read it. '' is no topic.
CREATE TABLE article_subjects (
    article INTEGER NOT NULL REFERENCES articles ON DELETE CASCADE,
    subject TEXT NOT NULL,
    dated TEXT NOT NULL,
    topic TEXT NOT NULL,
    outlet TEXT NOT NULL,
    is_copy INTEGER NOT NULL,
    PRIMARY KEY (article, subject)
) WITHOUT ROWID;
CREATE INDEX articles_by_subject ON article_subjects (subject, dated, article, topic, outlet, is_copy);

CREATE TRIGGER follow_article AFTER UPDATE OF predicted, correction, copy_of, outlet, published, added ON articles
WHEN (new.dated, new.topic, new.outlet, new.copy_of) IS NOT (old.dated, old.topic, old.outlet, old.copy_of) BEGIN
    UPDATE article_subjects
        SET dated = new.dated, topic = coalesce(new.topic, ''), outlet = new.outlet, is_copy = new.copy_of IS NOT NULL
        WHERE article = new.id;
END;

-- As daily_counts and totals, for each subject.
CREATE TABLE subject_daily_counts (
    day TEXT NOT NULL,
    subject TEXT NOT NULL,
    topic TEXT NOT NULL,
    outlet TEXT NOT NULL,
    articles INTEGER NOT NULL,
    PRIMARY KEY (day, subject, topic, outlet)
) WITHOUT ROWID;

CREATE TABLE subject_totals (
    subject TEXT NOT NULL,
    topic TEXT NOT NULL,
    outlet TEXT NOT NULL,
    articles INTEGER NOT NULL,
    PRIMARY KEY (subject, topic, outlet)
) WITHOUT ROWID;

CREATE TRIGGER subject_count_inserted AFTER INSERT ON article_subjects WHEN NOT new.is_copy BEGIN
    INSERT INTO subject_daily_counts VALUES (date(new.dated, '+7 hours'), new.subject, new.topic, new.outlet, 1)
        ON CONFLICT (day, subject, topic, outlet) DO UPDATE SET articles = articles + 1;
END;
CREATE TRIGGER subject_count_updated AFTER UPDATE OF dated, topic, outlet, is_copy ON article_subjects BEGIN
    UPDATE subject_daily_counts SET articles = articles - 1 WHERE NOT old.is_copy
        AND (day, subject, topic, outlet) = (date(old.dated, '+7 hours'), old.subject, old.topic, old.outlet);
    INSERT INTO subject_daily_counts
        SELECT date(new.dated, '+7 hours'), new.subject, new.topic, new.outlet, 1 WHERE NOT new.is_copy
        ON CONFLICT (day, subject, topic, outlet) DO UPDATE SET articles = articles + 1;
END;
CREATE TRIGGER subject_count_deleted AFTER DELETE ON article_subjects WHEN NOT old.is_copy BEGIN
    UPDATE subject_daily_counts SET articles = articles - 1
        WHERE (day, subject, topic, outlet) = (date(old.dated, '+7 hours'), old.subject, old.topic, old.outlet);
END;

CREATE TRIGGER subject_total_inserted AFTER INSERT ON subject_daily_counts BEGIN
    INSERT INTO subject_totals VALUES (new.subject, new.topic, new.outlet, new.articles)
        ON CONFLICT (subject, topic, outlet) DO UPDATE SET articles = articles + new.articles;
END;
CREATE TRIGGER subject_total_updated AFTER UPDATE ON subject_daily_counts BEGIN
    UPDATE subject_totals SET articles = articles + new.articles - old.articles
        WHERE (subject, topic, outlet) = (new.subject, new.topic, new.outlet);
END;

-- Where the last run wrote its digest. With the archive's own path, so that a copy of it does not write there.
CREATE TABLE digest_folders (
    archive BLOB PRIMARY KEY,
    folder BLOB NOT NULL
) WITHOUT ROWID;
