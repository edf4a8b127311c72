"""Why a feed or a page could not be had, in the page's language.

The archive stores each `Failure` in English, as `cause (detail)`. So it is translated when it is shown, and old
archives are translated too.
"""

import re

from phanloai.web.language import say

_CAUSES = {
    "HTTP 401": "Trang báo đòi đăng nhập, mã HTTP 401",
    "HTTP 403": "Trang báo từ chối truy cập, mã HTTP 403",
    "HTTP 404": "Địa chỉ không tồn tại, mã HTTP 404",
    "HTTP 410": "Địa chỉ đã bị gỡ, mã HTTP 410",
    "HTTP 429": "Trang báo yêu cầu truy cập chậm lại, mã HTTP 429",
    "HTTP {}": "Trang báo trả về mã lỗi HTTP {}",
    "bad certificate": "Chứng chỉ bảo mật không hợp lệ",
    "bad link": "Địa chỉ không hợp lệ",
    "bad proxy": "Cấu hình proxy không đúng",
    "cut short": "Dữ liệu tải về bị ngắt giữa chừng",
    "forbidden by robots.txt": "Tệp robots.txt của báo không cho phép",
    "gone": "Bài không còn ở địa chỉ này",
    "missing variable": "Thiếu biến môi trường",
    "no body": "Trang của bài không có phần nội dung",
    "no connection": "Không kết nối được",
    "no sitemap": "Báo không có sitemap",
    "not a feed": "Địa chỉ này không phải nguồn RSS",
    "not a robots.txt": "Tệp robots.txt không đọc được",
    "not a sitemap": "Địa chỉ này không phải sitemap",
    "not a web page": "Không phải trang web đọc được",
    "postponed": "Tạm hoãn đến lần chạy sau",
    "private address": "Địa chỉ thuộc mạng nội bộ",
    "proxy refused": "Proxy từ chối kết nối",
    "redirect loop": "Bị chuyển hướng vòng quanh",
    "script challenge": "Trang báo chặn truy cập tự động",
    "section page": "Là trang chuyên mục, không phải bài báo",
    "timed out": "Hết thời gian chờ",
    "too large": "Dữ liệu quá lớn",
    "unexpected error": "Lỗi bất ngờ",
    "unknown host": "Không tìm thấy tên miền",
}
_DETAILS = {
    "{}Connection refused": "máy chủ từ chối kết nối",
    "{}Connection reset by peer": "máy chủ ngắt kết nối",
    "{}Network is unreachable": "hãy kiểm tra kết nối mạng",
    "{}; check this computer's clock": "hết hạn hoặc chưa có hiệu lực; hãy kiểm tra đồng hồ của máy",
    "{}; check the address": "cấp cho tên miền khác; hãy kiểm tra địa chỉ",
    "{}SSL_CERT_FILE names no readable{}": "SSL_CERT_FILE không trỏ tới tệp chứng chỉ PEM nào đọc được",
    "{}if you trust its issuer{}": "nếu bạn tin nơi cấp, hãy đặt SSL_CERT_FILE là tệp PEM chứa chứng chỉ của họ",
    "write {} as {} or {}": "hãy viết {} theo dạng {} hoặc {}",
    "{} names a SOCKS proxy{}": "{} là proxy SOCKS; hãy cài gói socksio, hoặc dùng proxy HTTP",
    "set {} in the environment that starts phanloai": "hãy đặt {} trong môi trường chạy phanloai",
    "no whole answer in {} s": "không tải xong trong {} giây",
    "it asks for {} s between requests": "báo yêu cầu chờ {} giây giữa hai lần tải",
    "more than {} MB": "hơn {} MB",
    "redirected to {}": "bị chuyển tới {}",
    "another page {} in its place": "một trang khác đã thay chỗ",
    "an item has no link": "có tin thiếu đường dẫn",
    "the host keeps failing": "trang báo lỗi liên tục",
    "the host sent Retry-After": "trang báo yêu cầu chờ",
    "the run was stopped": "lần chạy bị dừng",
}
"""Any other detail, such as a library's own message, is left to the English page."""


def failure(stored: str) -> str:
    return say(in_vietnamese(stored) or "Không tải được", stored[:1].upper() + stored[1:])


def in_vietnamese(stored: str) -> str | None:
    """None for an unknown cause."""
    cause, _, detail = stored.partition(" (")
    is_of_robots, detail = detail.startswith("robots.txt"), detail.removesuffix(")").removeprefix("robots.txt: ")
    details = "; ".join(filter(None, ["khi đọc robots.txt" * is_of_robots, _look_up(detail, _DETAILS)]))
    translation = _look_up(cause, _CAUSES)
    return f"{translation} ({details})" if translation and details else translation


def _look_up(english: str, translations: dict[str, str]) -> str | None:
    """Each `{}` stands for any text. The translation gets those in order, as many as it has places for."""
    for pattern, translation in translations.items():
        if found := re.fullmatch("(.*?)".join(map(re.escape, pattern.split("{}"))), english):
            return translation.format(*found.groups())
    return None
