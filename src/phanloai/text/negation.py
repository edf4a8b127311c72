"""Negations, with their slang and short forms. The bundled stop words include none of them."""

_SHORT_FORMS = ("ko", "k", "kg", "kh", "khg", "hok", "khum")
NEGATIONS = ("không", "chưa", "chẳng", "chả", "đừng", "hông", "hổng", "hem", "đéo", "đếch", "khong", *_SHORT_FORMS)
UNACCENTED_NEGATIONS = ("khong", "chua", "chang", *_SHORT_FORMS)
"""Those that seldom mean anything else without their diacritics."""
