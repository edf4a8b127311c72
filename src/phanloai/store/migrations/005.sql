-- The first runner-up, of which a query makes the second topic. A corrected article has none: the user's word holds.
ALTER TABLE articles ADD runner_up TEXT
    GENERATED ALWAYS AS (iif(correction IS NULL AND predicted IS NOT NULL, json_extract(alternatives, '$[0].topic'), NULL));
ALTER TABLE articles ADD runner_up_confidence REAL GENERATED ALWAYS AS (json_extract(alternatives, '$[0].confidence'));

-- With all that a list asks of an article, so that it reads only those that it shows.
CREATE INDEX articles_by_runner_up ON articles (runner_up, dated, id, runner_up_confidence, outlet, model, copy_of)
    WHERE runner_up IS NOT NULL;

-- A subject's list asks the same.
ALTER TABLE article_subjects ADD runner_up TEXT;
ALTER TABLE article_subjects ADD runner_up_confidence REAL;
ALTER TABLE article_subjects ADD model TEXT;
DROP INDEX articles_by_subject;
UPDATE article_subjects SET (runner_up, runner_up_confidence, model) =
    (SELECT runner_up, runner_up_confidence, model FROM articles WHERE id = article);
CREATE INDEX articles_by_subject
    ON article_subjects (subject, dated, article, topic, outlet, is_copy, runner_up, runner_up_confidence, model);

CREATE TRIGGER follow_runner_up AFTER UPDATE OF predicted, correction, alternatives, model ON articles BEGIN
    UPDATE article_subjects
        SET runner_up = new.runner_up, runner_up_confidence = new.runner_up_confidence, model = new.model
        WHERE article = new.id;
END;
