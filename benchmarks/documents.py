"""CPU time of each reader beside its library's bare extraction: `python -m benchmarks.documents [FORMAT|FILE]...`.

Inputs are made from 20 and 2,000 of Wikipedia's leads. A file that is named is timed as it is. The bare extraction
is the shortest call that gives the file's text. It chooses no fields, and mends and checks nothing.
"""

import csv
import email
import email.policy
import gc
import html
import io
import json
import mailbox
import sys
import tarfile
import tempfile
import textwrap
import time
import zipfile
from contextlib import closing
from itertools import islice
from pathlib import Path

import docx
import polars as pl
import pptx
import pypdfium2
from lxml import etree
from markdown_it import MarkdownIt
from python_calamine import CalamineWorkbook
from selectolax.lexbor import LexborHTMLParser

from recipes import DATA
from synet.core.files import open_text
from synet.corpus.readers import Reading, read_file
from synet.corpus.tokeniser import Tokeniser
from tests.corpus import writers

SIZES = (20, 2000)


def tagged(form, records):
    return "".join(form.format(**{key: html.escape(value) for key, value in record.items()}) for record in records)


def wrapped(record):
    return [record["title"], *textwrap.wrap(record["text"], 78)]


def table(records):
    stream = io.StringIO()
    csv.writer(stream).writerows([records[0], *(record.values() for record in records)])
    return stream.getvalue()


def parquet(records):
    stream = io.BytesIO()
    pl.DataFrame(records).write_parquet(stream)
    return stream.getvalue()


def mbox(records):
    form = "From a Mon Jan  1 10:00:00 2024\nContent-Type: text/plain; charset=utf-8\nSubject: {}\n\n{}\n\n"
    return "".join(form.format(r["title"], "\n".join(wrapped(r)[1:]).replace("\nFrom ", "\n>From ")) for r in records)


def in_tens(records):
    return [records[start : start + 10] for start in range(0, len(records), 10)]


def members(records):
    return {f"{n}.md": MAKERS["md"](some).encode() for n, some in enumerate(in_tens(records))}


def page(records):
    return tagged("<h2>{title}</h2>\n<p>{text}</p>\n", records)


MAKERS = {
    "pdf": lambda records: writers.pdf(
        [
            [line.encode("ascii", "replace").decode() for r in some for line in wrapped(r)][:55]
            for some in in_tens(records)
        ]
    ),
    "docx": lambda records: writers.word([r[key] for r in records for key in ("title", "text")]),
    "pptx": lambda records: writers.powerpoint(["\n".join(r["text"] for r in some) for some in in_tens(records)]),
    "xlsx": lambda records: writers.workbook({"Sheet": [list(records[0]), *(list(r.values()) for r in records)]}),
    "odt": lambda records: writers.open_document(tagged("<text:h>{title}</text:h><text:p>{text}</text:p>", records)),
    "epub": lambda records: writers.epub(list(map(page, in_tens(records)))),
    "mbox": mbox,
    "zip": lambda records: writers.zipped(members(records)),
    "tgz": lambda records: writers.tarred(members(records)),
    "md": lambda records: "".join("## {title}\n\n{text}\n\n".format(**record) for record in records),
    "html": page,
    "xml": lambda records: (
        f"<feed>{tagged('<item><id>{id}</id><title>{title}</title><text>{text}</text></item>', records)}</feed>"
    ),
    "jsonl": lambda records: "".join(json.dumps(record) + "\n" for record in records),
    "csv": table,
    "parquet": parquet,
    "txt": lambda records: "\n\n".join("\n".join(wrapped(record)) for record in records),
}


def of_rows(rows):
    return ["\n".join(cell for cell in row if isinstance(cell, str)) for row in rows]


def of_markdown(content, parser=MarkdownIt().enable("table")):  # noqa: B008
    return LexborHTMLParser(parser.render(content.decode())).text()


def bare_pdf(path):
    with closing(pypdfium2.PdfDocument(path)) as book:
        return [page.get_textpage().get_text_range() for page in book]


def bare_pptx(path):
    shapes = (shape for slide in pptx.Presentation(path).slides for shape in slide.shapes)
    return [inner.text for shape in shapes for inner in getattr(shape, "shapes", [shape]) if inner.has_text_frame]


def bare_zip(path, extract, endings):
    with zipfile.ZipFile(path) as archive:
        return [extract(archive.read(name)) for name in archive.namelist() if name.endswith(endings)]


def bare_odt(content):
    return ["".join(paragraph.itertext()) for paragraph in etree.fromstring(content).iter("{*}p", "{*}h")]


def bare_tar(path):
    with tarfile.open(path) as archive:
        return [of_markdown(archive.extractfile(entry).read()) for entry in archive]


def bare_mbox(path):
    with closing(
        mailbox.mbox(path, lambda file: email.message_from_binary_file(file, policy=email.policy.default))
    ) as box:
        return [(message["subject"], message.get_body().get_content()) for message in box]


def bare_lines(path, parse):
    with path.open(encoding="utf-8", newline="") as stream:
        return of_rows(parse(stream))


BARE = {
    "pdf": bare_pdf,
    "docx": lambda path: [paragraph.text for paragraph in docx.Document(path).paragraphs],
    "pptx": bare_pptx,
    "xlsx": lambda path: of_rows(
        CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()
    ),
    "odt": lambda path: bare_zip(path, bare_odt, "content.xml"),
    "epub": lambda path: bare_zip(path, lambda content: LexborHTMLParser(content).text(), "html"),
    "mbox": bare_mbox,
    "zip": lambda path: bare_zip(path, of_markdown, ".md"),
    "tgz": bare_tar,
    "md": lambda path: of_markdown(path.read_bytes()),
    "html": lambda path: LexborHTMLParser(path.read_bytes()).text(),
    "xml": lambda path: ["\n".join(item.itertext()) for item in etree.parse(path).getroot()],
    "jsonl": lambda path: bare_lines(path, lambda lines: (json.loads(line).values() for line in lines)),
    "csv": lambda path: bare_lines(path, csv.reader),
    "parquet": lambda path: of_rows(pl.read_parquet(path).iter_rows()),
    "txt": lambda path: path.read_text(encoding="utf-8"),
}


def seconds(*jobs):
    """The least CPU time of each job, over rounds in which they take turns: at least three, and half a second.

    The garbage collector waits, or one job would pay for the other's litter.
    """

    def timed(job):
        start = time.process_time()
        job()
        return time.process_time() - start

    rounds = []
    gc.disable()
    while len(rounds) < 3 or sum(map(sum, rounds)) < 0.5:
        rounds.append(list(map(timed, jobs)))
    gc.enable()
    return map(min, zip(*rounds, strict=True))


def compare(path):
    """Our time over the library's, and the same with the tokenising that follows counted on both sides."""

    def read():
        return [document.text for document in read_file(path, Reading())]

    text = "\n".join(read())
    ours, bare, tokenising = seconds(read, lambda: BARE[path.suffix[1:]](path), lambda: Tokeniser().read(text))
    return f"{bare * 1000:,.2f} | {ours / bare:.2f} | {(ours + tokenising) / (bare + tokenising):.2f}"


def main(*names):
    with open_text(DATA / "wikipedia" / "leads.jsonl.xz") as stream:
        records = [{key: str(value) for key, value in json.loads(line).items()} for line in islice(stream, max(SIZES))]
    print("| input | bare, ms | ours / bare | with tokenising |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name in names or MAKERS:
            if name not in MAKERS:
                print(f"| {Path(name).name} | {compare(Path(name))} |", flush=True)
                continue
            for size in SIZES:
                path, content = Path(folder, f"input.{name}"), MAKERS[name](records[:size])
                path.write_bytes(content if isinstance(content, bytes) else content.encode())
                print(f"| {name}, {size:,} leads | {compare(path)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
