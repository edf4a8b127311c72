"""Naive Bayes: the three textbook variants, and the weighted one that is the default."""
