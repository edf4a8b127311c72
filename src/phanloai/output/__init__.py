"""Results as JSON Lines, CSV, Parquet, terminal tables and folders, in which users' text stays text."""
