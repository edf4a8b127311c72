"""Topics' names: slugs for programs, Vietnamese for people."""

TOPIC_NAMES = {
    "thoi-su": "Thời sự",
    "the-gioi": "Thế giới",
    "kinh-doanh": "Kinh doanh",
    "bat-dong-san": "Bất động sản",
    "phap-luat": "Pháp luật",
    "giao-duc": "Giáo dục",
    "suc-khoe": "Sức khỏe",
    "khoa-hoc-cong-nghe": "Khoa học - Công nghệ",
    "van-hoa-giai-tri": "Văn hóa - Giải trí",
    "the-thao": "Thể thao",
    "doi-song": "Đời sống",
    "du-lich": "Du lịch",
    "xe": "Xe",
}


def topic_name(label: str) -> str:
    """The Vietnamese name of one of the bundled model's topics; any other label as it is."""
    return TOPIC_NAMES.get(label, label)
