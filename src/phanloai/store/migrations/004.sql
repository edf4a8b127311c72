-- Topics that were removed, or merged into another. No model, feed or retraining brings one back.
CREATE TABLE retired_topics (
    label TEXT PRIMARY KEY,
    merged_into TEXT
);

-- The articles that were taken from a retired topic, so that they can be given back.
CREATE TABLE moved_articles (
    article INTEGER NOT NULL REFERENCES articles ON DELETE CASCADE,
    topic TEXT NOT NULL REFERENCES retired_topics ON DELETE CASCADE,
    was_corrected INTEGER NOT NULL,
    corrected TEXT,
    PRIMARY KEY (article, topic)
) WITHOUT ROWID;

-- A feed list or a script may still call a topic by the name that it had.
CREATE TABLE former_names (
    name TEXT PRIMARY KEY,
    label TEXT NOT NULL
);
