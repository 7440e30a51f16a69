"""Word, PowerPoint and OpenDocument texts and slides. Headers, footers, comments and deleted text are not read."""

from collections.abc import Iterator
from pathlib import Path
from zipfile import ZipFile

from synet.corpus.documents import PAGE_BREAK, Document
from synet.corpus.readers.glossaries import BREAK, CELL, ROW, TABLE, mark_aligned_rows
from synet.corpus.readers.reading import Reading
from synet.corpus.readers.trees import Vocabulary, parse, tree_text

_OFFICE = Vocabulary(
    {
        **dict.fromkeys(["p", "br", "cr"], ("", BREAK)),
        "tbl": (TABLE, TABLE),
        "tr": (ROW, ROW),
        "tc": (CELL, ""),
        "tab": ("", "\t"),
        "noBreakHyphen": ("", "-"),
    },
    unread=[
        *("del", "moveFrom", "Fallback", "rt", "fld"),
        *("instrText", "fldData", "tableStyleId", "positionH", "positionV", "sizeRelH", "sizeRelV"),
    ],
    asides=["txbxContent"],
)
_OPEN_DOCUMENT = Vocabulary(
    {
        **dict.fromkeys(["p", "h"], (BREAK, BREAK)),
        "line-break": ("", BREAK),
        "table": (TABLE, TABLE),
        "table-row": (ROW, ROW),
        "table-cell": (CELL, ""),
        "tab": ("", "\t"),
        "s": ("", " "),
    },
    unread=[
        "tracked-changes",
        "annotation",
        "note-citation",
        "ruby-text",
        "binary-data",
        "page-number",
        "title",
        "desc",
    ],
    asides=["note", "text-box"],
)


def read_word(name: str, path: Path, reading: Reading) -> Iterator[Document]:
    from docx.package import Package

    main = Package.open(str(path)).main_document_part
    notes = [link.target_part for link in main.rels.values() if link.reltype.endswith(("/footnotes", "/endnotes"))]
    # The library parses only the parts that it can edit, and a template or a file with macros is not one.
    trees = [part.element if hasattr(part, "element") else parse(part.blob) for part in (main, *notes)]
    yield Document(name, mark_aligned_rows("\n".join(filter(None, (tree_text(tree, _OFFICE) for tree in trees)))))


def read_powerpoint(name: str, path: Path, reading: Reading) -> Iterator[Document]:
    """Each slide with its speaker's notes."""
    from pptx.package import Package

    texts = []
    for slide in Package.open(str(path)).presentation_part.presentation.slides:
        sides = [slide, slide.notes_slide] if slide.has_notes_slide else [slide]
        texts.append("\n".join(tree_text(side.element.cSld, _OFFICE) for side in sides))
    yield Document(name, PAGE_BREAK.join(map(mark_aligned_rows, texts)), paging="slide")


def read_open_document(name: str, path: Path, reading: Reading) -> Iterator[Document]:
    with ZipFile(path) as package:
        body = parse(package.read("content.xml")).find("{*}body/*")
    slides = body.findall("{*}page")
    vocabulary = _OPEN_DOCUMENT._replace(asides=()) if slides else _OPEN_DOCUMENT
    texts = [mark_aligned_rows(tree_text(part, vocabulary)) for part in slides or [body]]
    yield Document(name, PAGE_BREAK.join(texts), paging="slide" if slides else "")
