"""How good a model or a setting is."""
