"""Naive Bayes: training, prediction, explanation and the model file."""
