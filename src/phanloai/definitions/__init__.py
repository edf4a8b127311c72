"""Learning a user's own topics and subjects from a few words or examples, and unlabelled articles."""
