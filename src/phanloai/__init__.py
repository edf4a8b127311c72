"""Label Vietnamese news by topic.

>>> import phanloai
>>> phanloai.load().classify(["Ngân hàng giảm lãi suất cho doanh nghiệp"])[0].topic
'kinh-doanh'

`__init__.pyi` lists the names. Each is imported when it is first used, so that a command loads only what it needs.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
