"""What the pages' scripts say. Each `{}` stands for a name or a number."""

from phanloai.limits import MEGABYTE, REQUEST_BYTES
from phanloai.web.language import say


def script_messages() -> dict[str, str]:
    return {
        "tooLarge": say(
            f"Mỗi lần chỉ tải lên được {REQUEST_BYTES // MEGABYTE} MB. Hãy chọn ít tệp hơn, hoặc chia nhỏ tệp.",
            f"Too large: the limit is {REQUEST_BYTES // MEGABYTE} MB at once. Choose fewer files, or split them.",
        ),
        "noMore": say("Không tải được các bài tiếp theo. Hãy thử lại.", "Could not load the next articles. Try again."),
        "saved": say("✓ Đã lưu: {}", "✓ Saved: {}"),
        "unsaved": say("Chưa lưu: {}", "Not saved yet: {}"),
        "refused": say("Không lưu được: {}.", "Not saved: {}."),
        "noTopic": say("bỏ chủ đề đã chọn", "removing the correction"),
        "reviewedElsewhere": say("Bài này đã được duyệt ở nơi khác: {}.", "Already reviewed elsewhere: {}."),
        "undoneElsewhere": say("Chủ đề đã chọn đã bị bỏ ở nơi khác.", "The correction was removed elsewhere."),
        "waiting": say(
            "Còn {} thay đổi chưa lưu. Trình duyệt giữ chúng và sẽ tự gửi lại.",
            "Changes not saved yet: {}. This browser keeps them, and will send them again.",
        ),
        "waitingHere": say(
            "Còn {} thay đổi chưa lưu. Hãy để trang này mở cho đến khi lưu xong.",
            "Changes not saved yet: {}. Keep this page open until they are.",
        ),
        "noAnswer": say("Máy chủ không trả lời.", "The server does not answer."),
        "undo": say("Hoàn tác", "Undo"),
        "insist": say("Vẫn lưu lựa chọn của tôi", "Save mine anyway"),
        "discard": say("Bỏ lựa chọn của tôi", "Discard mine"),
    }
