-- The articles on one event share a story. It is null until a run has grouped the article.
ALTER TABLE articles ADD COLUMN story INTEGER;
CREATE INDEX articles_by_story ON articles (story, dated) WHERE story IS NOT NULL;
CREATE INDEX articles_to_group ON articles (dated) WHERE story IS NULL;

-- An article that was left alone for its headline is grouped again when its body arrives.
CREATE TRIGGER group_again AFTER UPDATE OF text ON bodies BEGIN
    UPDATE articles SET story = NULL WHERE id = new.article
        AND NOT EXISTS (SELECT 1 FROM articles AS other WHERE other.story = articles.story AND other.id <> new.article);
END;
