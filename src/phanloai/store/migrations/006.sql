-- The articles on one event share a story. It is null until a run has grouped the article.
ALTER TABLE articles ADD COLUMN story INTEGER;
CREATE INDEX articles_by_story ON articles (story, dated) WHERE story IS NOT NULL;
