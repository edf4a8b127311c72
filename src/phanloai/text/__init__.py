"""Vietnamese text: cleaning, syllables, words and tags."""
