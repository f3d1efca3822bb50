"""Comparing two drafts, and files with tracked changes."""

import random
import textwrap

import docx
import legacy_files
import office_files
import openpyxl
import pytest
from helpers import pick, write
from hermes_recall.recall import RecallError
from hermes_recall.recall.cli.parser import main
from typeset_pdf import footer, header, typeset

WORDS = "tenant landlord garden boiler notice keys repair window agreement inspection".split()


def sentences(count, seed=0):
    choose = random.Random(seed).choices
    return [f"The {' '.join(choose(WORDS, k=9))} costs {n + 10} pounds." for n in range(count)]


@pytest.fixture
def compare(library, docs):
    def run(old, new, extension="txt", **options):
        paths = write(docs / f"old.{extension}", old), write(docs / f"new.{extension}", new)
        return library.open(paths[0], compare=paths[1], **options)

    return run


def test_a_word_file_and_its_pdf_differ_only_by_what_was_changed(library, docs):
    clauses = sentences(40)
    clauses[20] = "The tenant may not keep a well-known breed of dog in the flat at any time."
    document = docx.Document()
    document.add_heading("Terms")
    for clause in clauses:
        document.add_paragraph(clause)
    document.save(docs / "a.docx")
    lines = ["TERMS", *textwrap.wrap(" ".join(clauses).replace("may not", "may"), 60)]
    pages = [
        [header("Acme Lettings, draft"), *lines[at : at + 15], footer(f"Page {at // 15 + 1}")]
        for at in range(0, len(lines), 15)
    ]
    result = library.open(docs / "a.docx", compare=write(docs / "a.pdf", typeset(pages)))
    assert pick(result, "text changes") == {
        "text": f"[section Terms → page 3]\n- {clauses[20]}\n+ {clauses[20].replace(' not', '')}",
        "changes": 1,
    }


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The agreement is well-known.", "The agree-\nment is well-\nknown."),
        ('He said "it\'s due" - twice.', "He said “it’s due” — twice."),
        ("Bring:\n- keys\n- cash", "Bring:\n1. keys\n2. cash"),
        ("Pay the **rent**. Then go.", "> Pay the rent.\n> Then go."),
        ("Bring:\n- 2 keys\n- cash", "Bring:\n● 2 keys\n● cash"),
        ("It is EU-wide.", "It is EU-\nwide."),
        ("Either (a) pay or (b) go.", "Either\n(a) pay or\n(b) go."),
        ("Pay $ 5 at the café.", "Pay $5 at the cafe\u0301."),
    ],
)
def test_layout_and_styling_are_no_difference(compare, old, new):
    result = compare(old, new)
    assert (result["text"], result["changes"]) == ("", 0)
    assert result["note"].startswith("No differences")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Pay 1,000 now.", "Pay 1.000 now."),
        ("Pay 1.5 now.", "Pay 15 now."),
        ("Rooms 1 2 only.", "Rooms 12 only."),
        ("It is -450 now.", "It is 450 now."),
        ("It is 450,00- now.", "It is 450,00 now."),
        ("It is (450) now.", "It is 450 now."),
        ("Pay £5 now.", "Pay €5 now."),
        ("It is 10² wide.", "It is 10³ wide."),
        ("Not for sale.", "for sale."),
        ("1. Pay as in clause\n5. Then go.", "1. Pay as in clause\n6. Then go."),
        ("It costs\n2.0 Million.", "It costs\n3.0 Million."),
        ("Cover: ● Yes ○ No", "Cover: ○ Yes ● No"),
        ("□ Pets allowed", "■ Pets allowed"),
        ("▲ 5% on last year.", "▼ 5% on last year."),
        ("Rated AA- stable", "Rated AA stable"),
        ("Blood group O-", "Blood group O"),
        ("It is 6' high.", 'It is 6" high.'),
        ("Limit:\n> 50 mg", "Limit:\n50 mg"),
        ("Adjustment\n- 500.00", "Adjustment\n500.00"),
        ("Fällig am:\n15. März", "Fällig am:\n30. März"),
        ("Age:\n15. Checked.", "Age:\n30. Checked."),
        ("Group:\nA. Checked.", "Group:\nB. Checked."),
        ("It is x^2 units.", "It is x^3 units."),
        ("She will re-sign it.", "She will resign it."),
        ("租金是五百元。", "租金是六百元。"),
    ],
)
def test_a_small_change_is_never_lost(compare, old, new):
    assert compare(f"{old}\n\nSigned by both.", f"{new}\n\nSigned by both.")["changes"] == 1


def test_every_edit_is_reported_and_nothing_else(compare):
    old, chance = sentences(400), random.Random(1)
    new, expected = [], []
    for sentence in old:
        roll, edited = chance.random(), sentence.replace("costs ", "costs 9")
        new += [] if roll < 0.03 else [edited] if roll < 0.08 else [sentence]
        expected += [f"- {sentence}"] * (roll < 0.08) + [f"+ {edited}"] * (0.03 <= roll < 0.08)
    text = compare(textwrap.fill(" ".join(old), 70), textwrap.fill(" ".join(new), 50))["text"]
    assert sorted(x for x in text.split("\n") if x.startswith(("-", "+"))) == sorted(expected)


def test_moved_text_is_said_to_be_moved(compare):
    old = sentences(30)
    result = compare("\n".join(old), "\n".join([*old[:3], *old[5:], *old[3:5]]))
    assert result["text"] == f"[line 4 → line 29]\nMoved, unchanged: {old[3]} {old[4]}"


def test_an_inserted_clause_does_not_make_a_change_of_each_number_after_it(compare):
    result = compare("1. Pay.\n2. Clean.\n3. Leave.", "1. Pay.\n2. Smile.\n3. Clean.\n4. Leave.")
    assert result["text"] == "[line 2 → line 2]\n+ 2. Smile."


def test_a_row_is_one_unit_and_a_value_may_change_its_column(compare):
    table = "Item,Debit,Credit\nTea. Milk,5,\nRent,{}\nFee,3,\n"
    assert compare(table.format("950,"), table.format(",950"), "csv")["text"] == (
        "[row 3 → row 3]\nColumns: Item | Debit | Credit\n- Rent | 950\n+ Rent | | 950"
    )


def test_a_changed_running_header_is_noted(compare):
    pages = [sentences(5, seed) for seed in range(4)]
    old, new = (typeset([[header(f"Invoice {n}"), *page] for page in pages]) for n in (471, 472))
    assert "differ: “Invoice 471” → “Invoice 472”" in compare(old, new, "pdf")["note"]


def test_only_the_same_text_is_called_identical(compare):
    assert "identical" in compare("Pay the\nrent.", "Pay the rent.")["note"]
    assert "these marks: * " in compare("Pay the rent.", "Pay the rent*.")["note"]


def struck_files(on):
    runs = [("You may ", 0), ("not ", on), ("ever ", on), ("keep pets.", 0)]

    def each(run):
        return "".join(run.format(text, flag, "s" if flag else "b") for text, flag in runs)

    word_run = '<w:r><w:rPr><w:strike w:val="{1}"/></w:rPr><w:t>{0}</w:t></w:r>'
    line = '<style:text-properties style:text-line-through-style="solid"/>'
    spans = each('<text:span text:style-name="T{1}">{0}</text:span>')
    style = f'<style:style style:name="T1">{line}</style:style>'
    old_runs = (legacy_files.run(text, b"\x37\x08\x01" * flag) for text, flag in runs)
    return {
        "docx": office_files.docx(f"<w:p>{each(word_run)}</w:p>"),
        "doc": legacy_files.doc(*old_runs, legacy_files.run("\r", b"")),
        "rtf": r"{\rtf1 " + each(r"{{\strike{1} {0}}}") + r"\par}",
        "odt": office_files.opendocument("text", f"<text:p>{spans}</text:p>", automatic=style),
        "html": f"<p>{each('<{2}>{0}</{2}>')}</p>",
    }


@pytest.mark.parametrize("extension", ["docx", "doc", "rtf", "odt", "html"])
def test_words_that_are_struck_through_are_a_change(compare, extension):
    text = compare(struck_files(0)[extension], struck_files(1)[extension], extension)["text"]
    assert text.endswith("- You may not ever keep pets.\n+ You may ~~not ever~~ keep pets.")


@pytest.mark.parametrize(
    "line", ["Password: {\\strike X}", "{\\strike Password:} X", "{\\strike Password: X}"]
)
def test_a_struck_password_is_masked(library, docs, line):
    secret = "Tr0ub4dor" + "Zebra77"
    path = write(docs / "a.rtf", "{\\rtf1 " + line.replace("X", secret) + "\\par}")
    assert secret not in library.open(path)["text"]


def test_a_footer_in_only_one_draft_is_noted(library, docs):
    document = docx.Document()
    document.add_paragraph("Pay the rent.")
    document.save(docs / "a.docx")
    document.sections[0].footer.paragraphs[0].text = "Not binding"
    document.save(docs / "b.docx")
    note = library.open(docs / "a.docx", compare=docs / "b.docx")["note"]
    assert "differ: nothing → “Not binding”" in note and "No differences" not in note


def test_sheets_that_swap_names_are_a_change(library, docs):
    for file, names in ("a.xlsx", ["Paid", "Unpaid"]), ("b.xlsx", ["Unpaid", "Paid"]):
        book = openpyxl.Workbook()
        for name, row in zip(names, [["Tea for two", 5], ["Rent of flat", 950]], strict=True):
            book.create_sheet(name).append(row)
        book.save(docs / file)
    text = library.open(docs / "a.xlsx", compare=docs / "b.xlsx")["text"]
    assert "- sheet Paid\n+ sheet Unpaid" in text


def test_unrelated_documents_are_not_listed(compare):
    result = compare(" ".join(sentences(50)), "Whisk eggs, fold in flour and bake slowly. " * 40)
    assert result["text"] == "" and "almost no wording in common" in result["note"]


def test_long_differences_are_paged(compare):
    old = "\n".join(sentences(60))
    whole, parts, offset = compare(old, old.replace("pounds", "euros"))["text"], [], 0
    while offset is not None:
        page = compare(old, old.replace("pounds", "euros"), offset=offset, max_chars=4000)
        parts.append(page["text"])
        offset = page["next_offset"]
    assert "".join(parts) == whole and len(parts) == 4 and parts[1].startswith("[line")


def test_both_files_are_masked_and_under_the_policy(compare, library, docs, home):
    secret = "Tr0ub4dor" + "Zebra77"
    text = compare("Use the door.", f"Use the door.\nPassword: {secret}")["text"]
    assert "Password: [masked]" in text and secret not in text
    refused = write(home / "config.yaml", "model: x")
    for one, other in (docs / "old.txt", refused), (refused, docs / "old.txt"):
        with pytest.raises(RecallError, match="Hermes's own folder"):
            library.open(one, compare=other)
    with pytest.raises(RecallError, match="cannot go with"):
        compare("a", "b", find="a")


def test_the_command_prints_the_changes_and_succeeds_when_there_are_none(docs, capsys):
    old, new = (str(write(docs / f"{n}.txt", f"Rent is {n}.")) for n in (950, 975))
    assert main(["open", old, "--compare", new]) == 0
    assert capsys.readouterr().out == "[line 1 → line 1]\n- Rent is 950.\n+ Rent is 975.\n"
    assert main(["open", old, "--compare", old]) == 0
    assert "No differences" in capsys.readouterr().err


def tracked_files(is_tracked):
    run = "<w:r><w:t>rent</w:t></w:r>"
    change = "<text:changed-region><text:insertion/></text:changed-region>" * is_tracked
    return {
        "a.docx": office_files.docx(f"<w:p><w:ins>{run}</w:ins></w:p>" if is_tracked else run),
        "a.doc": legacy_files.doc(legacy_files.run("rent\r", b"\x01\x08\x01" * is_tracked)),
        "a.rtf": rf"{{\rtf1 {{\revised{int(is_tracked)} rent}}\par}}",
        "a.odt": office_files.opendocument(
            "text", f"<text:tracked-changes>{change}</text:tracked-changes><text:p>rent</text:p>"
        ),
    }


@pytest.mark.parametrize("is_tracked", [True, False])
def test_a_file_with_tracked_changes_says_so(indexed, docs, is_tracked):
    library = indexed(files := tracked_files(is_tracked))
    for name in files:
        note = library.open(docs / name).get("note", "")
        assert ("tracked changes. The text reads as if all were accepted" in note) == is_tracked
    assert library.stats()["partly_read"]["count"] == 0


def test_an_archive_names_the_member_with_tracked_changes(library, docs):
    members = {"a.docx": tracked_files(True)["a.docx"], "b.txt": "x"}
    note = library.open(write(docs / "a.zip", office_files.zipped(members)))["note"]
    assert note.startswith("It has tracked changes in attachment a.docx.")
