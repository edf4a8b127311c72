import zipfile
from datetime import date, datetime

from python_calamine import CalamineWorkbook

from phanloai.output import xlsx
from phanloai.sources.corpus import read_corpus


def exported(night, *options):
    path = night.db.with_name("week.xlsx")
    result = night.cli("export", "-o", path, *options)
    book = CalamineWorkbook.from_path(path)
    with zipfile.ZipFile(path) as parts:
        xml = "".join(parts.read(name).decode() for name in parts.namelist() if "sheet1.xml" in name)
    return (
        {name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names},
        xml,
        result.output,
    )


def test_the_workbook_has_names_links_vietnams_dates_and_counts_of_what_was_chosen(night, archive):
    late = {"published": "2026-11-06T18:30:00Z", "added": "2026-11-07T01:00:00Z", "title": "=1+1"}
    (first,) = archive.add("the-thao", 1, url="https://bao.example/a?x=1&y=2", predicted="the-thao", **late)
    archive.add("the-thao", 1, url="javascript:x", outlet="khac.example", copy_of=first, **late)
    archive.add("xe", 1, added="2026-11-05T03:00:00Z", title="Không có ngày")
    archive.add("xe", 1, added="2026-10-01T03:00:00Z")
    archive.database.execute("INSERT INTO subjects (label, own_name, own_scorers) VALUES ('vang', 'Vàng', '[]')")
    archive.database.execute(
        "INSERT INTO article_subjects VALUES (?, 'vang', '2026-11-06', '', '', 0, 0, 0, 0)", (first,)
    )
    sheets, xml, _ = exported(night, "--since", "2026-11-01")
    assert sheets["Articles"][1][:6] == [datetime(2026, 11, 7, 1, 30), "=1+1", "bao.example", "Thể thao", "", "Vàng"]
    assert sheets["By topic"][1:] == [["Thể thao", 2, 1], ["Xe", 1, 1]]
    assert sheets["By subject"][1:] == [["Vàng", 1, 1]]
    assert sheets["By outlet"][1:] == [["bao.example", 2, 2], ["khac.example", 1, 0]]
    assert sheets["By day"][1:] == [[date(2026, 11, 5), 1, 1], [date(2026, 11, 7), 2, 1]]
    assert xml.count("<hyperlink ") == 1 and 'Target="https://bao.example/a?x=1&amp;y=2"' in xml and "<f>" not in xml
    assert '<autoFilter ref="A1:M4"' in xml and 'state="frozen"' in xml


def test_past_excels_limits_nothing_is_lost_and_it_reads_back_as_articles(night, archive, monkeypatch, caplog):
    monkeypatch.setattr(xlsx, "LINKS", 2)
    monkeypatch.setattr(xlsx, "SHEET_ROWS", 4)
    archive.add("xe", 1, url="https://bao.example/" + "a" * 3000, title="Dài", predicted="the-thao")
    archive.add("xe", 4, url="https://bao.example/a", title="Tin", lead="Tóm tắt")
    sheets, xml, said = exported(night)
    assert [*sheets][:3] == ["Articles", "Articles 2", "By topic"]
    assert xml.count("<hyperlink ") == 2 and "Only the first 2 links" in said
    caplog.clear()
    result = night.cli("classify", night.db.with_name("week.xlsx"), "-f", "jsonl")
    assert result.stdout.count("\n") == 5 and "Skipped" not in result.output
    assert {article.label for article in read_corpus([night.db.with_name("week.xlsx")])} == {"xe"}
