"""The bundled model's subjects, on model-written sentences."""

from pathlib import Path

import pytest

import phanloai
from phanloai.definitions.file import Definition, Definitions, read_definitions
from phanloai.topics import BUNDLED_SUBJECTS, TopicRegistry

FILE = Path(__file__).parents[2] / "corpus" / "subjects.toml"
SENTENCES = {
    "bong-da": "Tiền đạo trẻ ghi hai bàn thắng, giúp đội bóng dẫn đầu V-League",
    "tennis": "Tay vợt số một thế giới thắng ba set ở bán kết Wimbledon",
    "chay-bo": "Hàng nghìn runner dự giải chạy marathon cự ly 42 km",
    "chung-khoan": "VN-Index tăng mạnh khi khối ngoại mua ròng cổ phiếu",
    "ngan-hang": "Nhiều ngân hàng tăng lãi suất tiền gửi, tín dụng và nợ xấu cùng tăng",
    "vang": "Giá vàng miếng và vàng nhẫn cùng lập đỉnh mới",
    "tien-ma-hoa": "Bitcoin lao dốc, kéo theo cả thị trường tiền số",
    "thue": "Đề xuất nâng mức giảm trừ gia cảnh khi tính thuế thu nhập cá nhân",
    "thuong-mai": "Mỹ hoãn áp thuế quan trong lúc đàm phán thương mại",
    "nang-luong": "EVN mua thêm điện gió và điện mặt trời",
    "nong-nghiep": "Nông dân vào vụ thu hoạch, thương lái mua nông sản tại vườn",
    "lao-dong": "Lương tối thiểu tăng, người lao động có thêm việc làm",
    "giao-thong": "Thông xe tuyến cao tốc mới, giảm ùn tắc trên quốc lộ",
    "hang-khong": "Hãng hàng không mở đường bay mới, tăng chuyến bay dịp Tết",
    "xe-dien": "Người mua xe điện lo thiếu trạm sạc và giá pin",
    "ai": "OpenAI ra mô hình AI mới cho ChatGPT",
    "an-ninh-mang": "Tin tặc phát tán mã độc trong đợt tấn công mạng",
    "vu-tru": "NASA đưa phi hành gia lên quỹ đạo bằng tàu vũ trụ mới",
    "moi-truong": "Tái chế rác thải nhựa để giảm ô nhiễm và phát thải",
    "thoi-tiet": "Không khí lạnh tràn về, miền Bắc mưa lớn",
    "quan-su": "Quân đội dùng tên lửa phòng không bắn hạ tiêm kích",
    "ngoai-giao": "Thủ tướng hội đàm trong chuyến thăm chính thức, thúc đẩy quan hệ song phương",
    "lua-dao": "Giả danh nhân viên điện lực để lừa đảo người già",
    "ma-tuy": "Triệt phá đường dây vận chuyển ma túy qua biên giới",
    "chay-no": "Hỏa hoạn thiêu rụi nhà xưởng, đám cháy kéo dài ba giờ",
    "tuyen-sinh": "Các trường đại học công bố điểm chuẩn xét tuyển",
    "du-hoc": "Nữ sinh giành học bổng toàn phần du học Mỹ",
    "vaccine": "Trẻ cần tiêm vaccine sởi đúng lịch tiêm chủng",
    "ung-thu": "Phát hiện ung thư phổi khi khối u đã di căn",
    "phim": "Bộ phim của đạo diễn trẻ dẫn đầu phòng vé",
    "am-nhac": "Ca sĩ ra album và MV cho ca khúc mới",
    "thoi-trang": "Nhà thiết kế giới thiệu bộ sưu tập váy ở tuần thời trang",
    "sach": "Nhà văn ra mắt cuốn tiểu thuyết mới",
    "nguoi-noi-tieng": "Hoa hậu kể chuyện hôn nhân với chồng tài tử",
    "am-thuc": "Quán phở đông thực khách nhờ nước dùng và món ăn kèm",
}


def test_the_model_and_the_english_names_have_the_subjects_of_the_file():
    names = {one.label: one.name for one in read_definitions(FILE).subjects}
    assert phanloai.load().subjects == names == {label: both[0] for label, both in BUNDLED_SUBJECTS.items()}
    assert names.keys() == SENTENCES.keys()


@pytest.mark.parametrize("label", SENTENCES)
def test_a_plain_sentence_gets_its_subject(label):
    subjects = phanloai.load().classify([SENTENCES[label]])[0].subjects
    assert label in subjects and len(subjects) <= 2


def test_other_news_gets_none():
    texts = ["Ai là người dọn nhà vào cuối tuần?", "Giá căn hộ ở ngoại thành đi ngang", "Cách giúp trẻ ngủ sớm hơn"]
    assert [one.subjects for one in phanloai.load().classify(texts)] == [()] * 3


def test_english_names_are_for_bundled_names_alone():
    registry = TopicRegistry(["phim"], {"vang": "Vàng", "ai": "Máy học"})
    assert [registry.name(label, "en") for label in ("vang", "ai", "phim")] == ["Gold", "Máy học", "phim"]


def test_a_subject_of_ones_own_replaces_the_bundled_one_and_keeps_the_rest(examples):
    own = Definition("vang", "Kim hoàn", phrases=("kim hoàn",))
    learning = phanloai.learn((text for text, _ in examples), Definitions(subjects=(own,)))
    assert learning.model.subjects == phanloai.load().subjects | {"vang": "Kim hoàn"}
    texts = ["Nghề kim hoàn", SENTENCES["vang"], SENTENCES["phim"]]
    assert [one.subjects for one in learning.model.classify(texts)] == [("vang",), (), ("phim",)]
    assert [one.label for one in learning.findings] == ["vang"]
