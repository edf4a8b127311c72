"""The words that turn a meaning round, with their usual short forms. No bundled list drops them."""

NEGATIONS = ("không", "chưa", "chẳng", "chả", "đừng", "ko", "k", "kg", "kh", "khg", "hok", "hông", "khong")
UNACCENTED_NEGATIONS = ("khong", "chua", "chang", "ko", "k", "kg", "kh", "khg", "hok")
"""Those that seldom mean anything else without their diacritics."""
