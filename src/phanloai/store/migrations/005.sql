-- The first runner-up, of which a query makes the second topic. A corrected article has none: the user's word holds.
ALTER TABLE articles ADD runner_up TEXT
    GENERATED ALWAYS AS (iif(correction IS NULL AND predicted IS NOT NULL, json_extract(alternatives, '$[0].topic'), NULL));
ALTER TABLE articles ADD runner_up_confidence REAL GENERATED ALWAYS AS (json_extract(alternatives, '$[0].confidence'));

-- With all that a list asks of an article, so that it reads only those that it shows.
CREATE INDEX articles_by_runner_up ON articles (runner_up, dated, id, runner_up_confidence, outlet, model)
    WHERE runner_up IS NOT NULL AND copy_of IS NULL;
