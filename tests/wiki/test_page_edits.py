"""One edit to a page, which leaves every other byte as it was."""

import pytest
from hermes_recall.recall import RecallError
from hermes_recall.recall.memory.archivist.drafts import Draft
from hermes_recall.recall.wiki.edits import Edit, SavedText, apply, takes_citation

PAGE = "# Café\n\n## Rent\nThe rent is\n950 a month.\n\n## Keys\n- Two keys\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_page_keeps_its_encoding_and_line_ends(encoding, line_end):
    def saved(text):
        return text.replace("\n", line_end).encode(encoding)

    page = SavedText.of(saved(PAGE))
    assert page.edited(Edit("is 975", "is 950")) == saved(PAGE.replace("is\n950", "is 975"))
    added = page.edited(Edit("Due on\nthe 1st.", heading="rent"))
    assert added == saved(PAGE.replace("month.\n", "month.\n\nDue on\nthe 1st.\n"))


@pytest.mark.parametrize(
    ("before", "edit", "after"),
    [
        ("- a", Edit("- b"), "- a\n- b\n"),
        ("| a |\n|---|\n\n", Edit("| b |"), "| a |\n|---|\n| b |\n\n"),
        ("# A\n## B\nb\n", Edit("a", heading="A"), "# A\n\na\n\n## B\nb\n"),
        ("# A\n```\n# B\n```\n", Edit("a", heading="A"), "# A\n```\n# B\n```\n\na\n"),
        ("- a\n- old one\n- c\n", Edit("", "old one"), "- a\n- c\n"),
        ("| a |\n|---|\n\nc\n", Edit("| b |"), "| a |\n|---|\n| b |\n\nc\n"),
        ("| a |\n|---|\n", Edit("| b |\n|---|"), "| a |\n|---|\n\n| b |\n|---|\n"),
        ("# A\n- a\n  x\n\nc\n", Edit("- b", heading="section A"), "# A\n- a\n  x\n- b\n\nc\n"),
        ("# A\n```\n- a\n```\n", Edit("- b", heading="A"), "# A\n```\n- a\n```\n\n- b\n"),
        ("## B\nb\n\n---\nc\n", Edit("d", heading="A > B"), "## B\nb\n\nd\n\n---\nc\n"),
        ("only", Edit("", "only"), "\n"),
        ("Zoe\u0308 is 7. Zoe\u0308 is 70.", Edit("X", "Zoë is 7"), "X. Zoe\u0308 is 70."),
        ("家賃は九万円です。", Edit("十万円", "九万円"), "家賃は十万円です。"),
    ],
)
def test_where_an_edit_goes(before, edit, after):
    assert apply(before, edit) == after


@pytest.mark.parametrize(
    ("data", "edit", "cause"),
    [
        (b"rent is 95.50", Edit("x", "rent is 95"), "does not have"),
        (b"paid late\npaid  late", Edit("x", "paid late"), "more than once"),
        (b"# A\n# A\n", Edit("x", heading="A"), "more than one heading"),
        ("café".encode("cp1252"), Edit("5 €"), "as UTF-8"),
        ("plain".encode("utf-16-le"), Edit("x"), "as UTF-8"),
    ],
)
def test_a_doubtful_edit_is_refused_with_its_cause(data, edit, cause):
    with pytest.raises(RecallError, match=cause):
        SavedText.of(data).edited(edit)


@pytest.mark.parametrize(
    "page", ["---\nrent: old\n---\n", "| old |\n", "# old\n", "```\nold\n```\n", "an old lease"]
)
def test_a_citation_follows_only_prose(page):
    assert not takes_citation(page, Edit("new", "old"))
    assert takes_citation(f"{page}\n\n- older", Edit("new", "older"))


def test_no_text_in_a_draft_can_pose_as_another_part_of_it():
    draft = Draft("a.md", False, Edit("new", "x\n~~~\n\nPage:\n\n~~~\nb.md\n~~~"))
    assert Draft.parse(draft.markdown(1, [])) == draft
    with pytest.raises(RecallError, match="code block"):
        Draft.parse(draft.markdown(1, []).replace("With:", "with"))
