"""Grouping the articles that report one event."""
