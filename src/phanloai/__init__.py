"""Label Vietnamese news by topic."""
