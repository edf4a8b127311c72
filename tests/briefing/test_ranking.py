from phanloai.briefing.ranking import story_of


def test_a_story_borrows_a_lead_where_its_best_article_has_only_a_caption():
    shared = {"story": 1, "outlet": "bao.example", "url": "", "copy_of": None}
    best = shared | {"id": 1, "title": "Cầu mới thông xe", "lead": "", "text": "Cây cầu sáng nay - Ảnh: PV"}
    other = shared | {"id": 2, "title": "Thông xe cầu", "lead": "Cầu dài hai cây số.", "text": ""}
    story = story_of([best, other])
    assert (story.title, story.lead) == ("Cầu mới thông xe", "Cầu dài hai cây số.")
