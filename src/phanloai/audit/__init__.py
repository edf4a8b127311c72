"""Finding what is wrong with a labelled corpus, and writing a cleaned copy of it."""
