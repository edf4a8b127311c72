"""What the report and the LaTeX table both say, in either language."""

from phanloai.evaluation.results import Comparison
from phanloai.output.language import Wording


def method(comparison: Comparison, wording: Wording) -> str:
    """The corpus, and how it was split."""
    say, number, folds, seed = wording.say, wording.number, comparison.folds, comparison.seed
    articles, topics = number(comparison.articles), number(len(comparison.topics))
    corpus = say(f"{articles} bài, {topics} chủ đề. ", f"{articles} articles, {topics} topics. ")
    if comparison.test_articles is None:
        return corpus + say(
            f"Kiểm định chéo phân tầng {folds} phần (fold) với seed {seed}; một bài cùng các bản sao và bản đăng lại"
            " có sửa nhẹ của nó nằm chung một phần. Điểm là trung bình ± một độ lệch chuẩn qua các phần.",
            f"Stratified {folds}-fold cross-validation with seed {seed}; an article shares a fold with its copies and"
            " lightly edited reprints. Scores are means ± one standard deviation over the folds.",
        )
    tested = number(comparison.test_articles)
    new = say(
        ", không bài nào có bản sao hay bản đăng lại trong ngữ liệu",
        ", none of which has a copy or a reprint in the corpus",
    )
    scored = say(f"Đánh giá trên {tested} bài kiểm tra", f"Scored on {tested} test articles")
    return f"{corpus}{scored}{'' if comparison.overlap else new}."


def p_value(value: float, wording: Wording) -> str:
    return f"< {wording.number(0.001)}" if value < 0.001 else wording.number(value, ".3f")
