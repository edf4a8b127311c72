"""From definitions and unlabelled articles to a model, and to what each definition found."""
