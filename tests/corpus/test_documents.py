"""PDF, Office, books and mail; broken words; and glossaries in every format."""

from email.message import EmailMessage

import pytest

from synet import SynetError
from synet.corpus import build_corpus
from tests.corpus import writers

FILLER = "and the survey went on in much the same way for the rest of that year"


def test_a_pdf_has_its_sentences_whole_and_on_their_pages(tmp_path):
    bodies = [
        ["Methods", "The walls of the older buildings were scanned by means of ground pene-", "trating radar."],
        [f"It rained in March {FILLER}", "until the team turned to a kind of nuclear mag-"],
        ["netic resonance. That worked.", "• A high-", "density foam was found."],
        ["We stopped."],
        ["The end came."],
    ]
    pages = [["Annual Report", *body, f"Part {'ABCDE'[n]} {n + 11}"] for n, body in enumerate(bodies)]
    (tmp_path / "r.pdf").write_bytes(writers.pdf(pages))
    corpus = build_corpus(tmp_path / "r.pdf", tmp_path / "corpus")
    numbers = range(len(corpus))
    assert list(
        zip((place.split("/")[-1] for place in corpus.places(numbers)), corpus.sentences(numbers), strict=True)
    ) == [
        ("r.pdf, page 1", "Methods"),
        ("r.pdf, page 1", "The walls of the older buildings were scanned by means of ground penetrating radar."),
        (
            "r.pdf, page 2",
            f"It rained in March {FILLER} until the team turned to a kind of nuclear magnetic resonance.",
        ),
        ("r.pdf, page 3", "That worked."),
        ("r.pdf, page 3", "• A high-density foam was found."),
        ("r.pdf, page 4", "We stopped."),
        ("r.pdf, page 5", "The end came."),
    ]
    assert len(corpus.documents) == 1


def test_a_scan_is_reported(read, lines):
    with pytest.raises(SynetError, match=r"a\.pdf: the PDF has no text.*OCR"):
        read("a.pdf", writers.pdf([None, None]))
    assert lines("a.pdf", writers.pdf([["A cover."], None, None])) == ["A cover."]
    assert "2 of its pages are scans" in read.report.faults[0]


@pytest.mark.parametrize(
    ("broken", "right"),
    [
        ("the ther-\napy, in a pho-\nto", "the therapy, in a photo"),
        ("a high-\n  density, well-\nknown foam", "a high-density, well-known foam"),
        ("state-of-the-\nart e-\nmail, UNIX-\nLike, COVID-\n19", "state-of-the-art e-mail, UNIX-Like, COVID-19"),
        ("pre-\nand post-war, short- and long-term", "pre- and post-war, short- and long-term"),
        ("a write-\nback cache, as a write-back is", "a write-back cache, as a write-back is"),
        ("an end-\nuser, as any enduser is", "an enduser, as any enduser is"),
        ("magnetic reso- nance; wait- no, in- side", "magnetic resonance; wait- no, in- side"),
        ("ﬁnite ele\u00ad\nment", "finite element"),
        ("Das ist der Boden-\nradar und die Ein-\nund Ausfahrt", "Das ist der Bodenradar und die Ein- und Ausfahrt"),
    ],
)
def test_broken_words_are_mended_and_true_hyphens_kept(broken, right, lines):
    assert lines("a.txt", broken) == [right]


def test_wrapped_chinese_and_colour_codes(lines):
    line = "命名管道是一个像管道一样的文件，你把内容放进了文件，它从另一端"
    assert lines("a.txt", f"{line}\n出来。") == [f"{line}出来。"]
    assert lines("a.txt", "\x1b[1;31mRed\x1b[0m alert") == ["Red alert"]


def test_word_reads_insertions_and_boxes_but_not_deletions(lines):
    import docx
    from docx.oxml import parse_xml

    document = docx.Document()
    run = "<w:r><w:t xml:space='preserve'>{}</w:t></w:r>".format
    box = f"<w:r><w:pict><w:txbxContent><w:p>{run('A box.')}</w:p></w:txbxContent></w:pict></w:r>"
    deleted = "<w:del><w:r><w:delText>ck</w:delText></w:r></w:del>"
    runs = f"{run('A so')}{box}<w:ins>{run('fa')}</w:ins>{deleted}{run(' sags.')}"
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    document.element.body.insert(0, parse_xml(f"<w:p xmlns:w='{space}'>{runs}</w:p>"))
    assert lines("a.docx", writers.saved(document)) == ["A sofa sags.", "A box."]


def test_slides_and_sections_are_numbered(read):
    slides = "".join(f"<draw:page><text:p>{text}</text:p></draw:page>" for text in ("One", "Two"))
    for name, content, paging, last in [
        ("a.pptx", writers.powerpoint(["One", "Two"], notes="Said"), "slide", "Two\nSaid"),
        ("a.odp", writers.open_document(slides, "presentation"), "slide", "Two"),
        ("a.epub", writers.epub(["One", "Two"]), "section", "Two"),
    ]:
        (document,) = read(name, content)
        assert (document.paging, document.text) == (paging, f"One\f{last}")


def test_open_document_notes_do_not_break_their_sentence(lines):
    note = "<text:note><text:note-citation>1</text:note-citation><text:p>A note.</text:p></text:note>"
    body = f"<text:p>A sofa{note}<text:s/>sags<office:annotation><text:p>No!</text:p></office:annotation>.</text:p>"
    assert lines("a.odt", writers.open_document(body)) == ["A sofa sags.", "A note."]


def test_a_protected_book_is_refused(read):
    locked = {"META-INF/encryption.xml": '<encryption><CipherReference URI="b/s%200.xhtml"/></encryption>'}
    with pytest.raises(SynetError, match="copy-protected"):
        read("a.epub", writers.epub(["One"], locked))


def test_pages_are_read_as_they_declare_themselves(lines):
    xhtml = '<html xmlns="x"><head><script src="a.js"/></head><body><p><![CDATA[a < b]]></p></body></html>'
    assert lines("a.xhtml", xhtml) == ["a < b"]
    assert lines("a.html", '<meta charset="windows-1251"><p>диван'.encode("cp1251"), encoding="cp1252") == ["диван"]
    assert lines("a.xml", '<?xml version="1.0" encoding="GB2312"?><p>沙发</p>'.encode("gb2312")) == ["沙发"]


def message(text, **options):
    mail = EmailMessage()
    mail["Subject"], mail["From"] = "Re: Café", "a@x.example"
    mail.set_content(text, **options)
    return mail


@pytest.mark.parametrize("name", ["a.eml", "1700000000.M1.host"])
@pytest.mark.parametrize(
    "options", [{"cte": "quoted-printable"}, {"cte": "base64", "charset": "latin-1"}, {"subtype": "html"}]
)
def test_mail_is_decoded(name, options, lines):
    text = f"The café is open {FILLER} {FILLER}."
    assert lines(name, bytes(message(text, **options))) == ["Café", text]


def test_an_mbox_has_its_attachments_and_outlives_a_bad_message(read):
    first = message("> Quoted.\nFrom here on, read.")
    first.add_alternative("<p>The same again.</p>", subtype="html")
    first.add_attachment(writers.pdf([["Attached."]]), "application", "pdf", filename="a.pdf")
    first.add_attachment(message("Forwarded."))
    box = b"".join(
        b"From a Mon Jan  1 10:00:00 2024\n%b\n" % m for m in (bytes(first), b"\n\xff", bytes(message("Last.")))
    )
    assert [(document.name, document.text.strip()) for document in read("Inbox", box)] == [
        ("Inbox, message 1", "Café\nQuoted.\nFrom here on, read."),
        ("Inbox, message 1/a.pdf", "Attached."),
        ("Inbox, message 1/message.eml", "Café\nForwarded."),
        ("Inbox, message 3", "Café\nLast."),
    ]
    assert read.report.faults[0].startswith("Skipped Inbox, message 2: the message is not UTF-8")


ROWS = [("KPI", "key performance indicator"), ("SOW", "statement of work")]


def rows(form, some=ROWS):
    return "".join(form.format(*row) for row in some)


def cells(row, cell):
    return rows(f"<{row}>{cell * 2}</{row}>")


GLOSSARIES = {
    "list.html": f"<dl>{rows('<dt>{}</dt><dd><p>{}</p></dd>')}</dl>",
    "table.html": f"<table>{rows('<tr><td><th>{}:<td>{}')}</table>",
    "table.md": "Term | Meaning\n--- | ---\n" + rows("{} | {}\n"),
    "list.md": rows("{}\n: {}\n\n"),
    "bold.md": rows("**{}**: {}\n"),
    "aligned.txt": rows("{}\t{}\n"),
    "a.xml": f"<book>{rows('<glossentry><glossterm>{}</glossterm><glossdef>{}</glossdef></glossentry>')}</book>",
    "bare.csv": rows("{},{}\n"),
    "a.xlsx": writers.workbook({"S": [("Team", "Acronym", "Meaning"), *(("", *row) for row in ROWS)]}),
    "a.docx": writers.word([], ROWS),
    "a.pptx": writers.powerpoint([""], ROWS),
    "a.odt": writers.open_document(
        cells("table:table-row", "<table:table-cell><text:p>{}</text:p></table:table-cell>")
    ),
    "a.pdf": writers.pdf([[" ".join(row) for row in ROWS]]),
}


@pytest.mark.parametrize("name", GLOSSARIES)
def test_a_glossary_keeps_each_term_beside_its_definition(name, lines):
    assert lines(name, GLOSSARIES[name])[-2:] == [": ".join(row) for row in ROWS]


def test_a_column_of_other_names_goes_with_the_column_of_terms(lines):
    table = [("Room", "Name", "Synonyms"), ("Lounge", "sofa", "couch")]
    assert "sofa (Synonyms: couch)" in lines("a.html", f"<table>{rows('<tr><td>{}<td>{}<td>{}', table)}</table>")
    assert "sofa (synonyms: couch)" in lines("a.csv", rows("{},{},{}\n", table))
    assert lines("a.csv", "Room,Thing,Synonyms\nLounge,sofa,couch") == ["Lounge", "sofa", "couch"]
