"""Files of each kind, made on the spot."""

import io
import tarfile
import zipfile


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def tarred(members, mode="w:gz"):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode=mode) as archive:
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return stream.getvalue()


def pdf(pages):
    """Each page is its lines, or None for a picture."""
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    for lines in pages:
        shown = " ".join(f"<{line.encode('cp1252').hex()}> Tj T*" for line in lines or ())
        content = f"BT /F 10 Tf 14 TL 50 790 Td {shown} ET" if lines else "BI /W 1 /H 1 /BPC 8 /CS /G ID x EI"
        page = f"/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>/Contents {len(objects) + 2} 0 R"
        objects += f"<</Type/Page{page}>>", f"<</Length {len(content)}>>\nstream\n{content}\nendstream"
    text, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    size = len(objects) + 1
    return f"{text}xref\n0 {size}\n{table}trailer<</Size {size}/Root 1 0 R>>\nstartxref\n{len(text)}\n%%EOF".encode()


def saved(document):
    stream = io.BytesIO()
    document.save(stream)
    return stream.getvalue()


def word(paragraphs, rows=()):
    import docx

    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "A running head"
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    table = document.add_table(0, 2)
    for row in rows:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    return saved(document)


def powerpoint(slides, rows=(), notes=""):
    import pptx

    deck = pptx.Presentation()
    for text in slides:
        slide = deck.slides.add_slide(deck.slide_layouts[6])
        slide.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = text
    if rows:
        table = slide.shapes.add_table(len(rows), 2, 0, 0, 9, 9).table
        for cell, text in zip(table.iter_cells(), [text for row in rows for text in row], strict=True):
            cell.text = text
    if notes:
        slide.notes_slide.notes_text_frame.text = notes
    return saved(deck)


def workbook(sheets):
    import xlsxwriter

    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for down, row in enumerate(rows):
                sheet.write_row(down, 0, row)
    return stream.getvalue()


def open_document(body, kind="text"):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "text", "table", "draw")
    )
    content = f"<office:body><office:{kind}>{body}</office:{kind}></office:body>"
    return zipped({"content.xml": f"<office:document-content {spaces}>{content}</office:document-content>"})


def epub(sections, more=None):
    """The files are stored in another order than they are read in."""
    numbers = range(len(sections))
    items = "".join(f'<item id="s{n}" href="s%20{n}.xhtml" media-type="application/xhtml+xml"/>' for n in numbers[::-1])
    spine = "".join(f'<itemref idref="s{n}"/>' for n in numbers)
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfiles><rootfile full-path="b/p.opf"/></rootfiles></container>',
            "b/p.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>",
            **{
                f"b/s {n}.xhtml": f"<html><head><title/></head><body>{sections[n]}</body></html>" for n in numbers[::-1]
            },
            **(more or {}),
        }
    )
