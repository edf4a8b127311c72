"""From words to a weighted, selected bag of words."""
