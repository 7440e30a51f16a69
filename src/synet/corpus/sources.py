"""What the user names as a corpus: files, folders, standard input, iterables and data frames."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from synet.core.errors import InputError, SynetError
from synet.core.files import StrPath, suffix
from synet.core.layout import is_project
from synet.core.progress import note
from synet.corpus.documents import Document
from synet.corpus.readers import SUFFIXES, Reading, Report, is_hidden, read_file
from synet.corpus.readers.records import field_text, read_records

Source = StrPath | Iterable[Any]
"""A path, a data frame, an iterable of texts or of records, or a list of any of those."""

STDIN = Path("-")


class File(NamedTuple):
    """A file of a corpus."""

    path: Path
    is_named: bool
    """A fault in a file that the user named is an error. One that was found in a folder is skipped."""

    def read(self, reading: Reading) -> Iterator[Document]:
        documents = read_file(self.path, reading)
        return documents if self.is_named else reading.leniently(documents)


def read_documents(sources: Source, columns: Sequence[str] = (), *, encoding: str | None = None) -> Iterator[Document]:
    """Stream the documents of a corpus. What was skipped is noted at the end."""
    reading = Reading(columns, encoding)
    files, streams = split_sources(sources, reading)
    yield from chain(chain.from_iterable(file.read(reading) for file in files), *streams)
    for line in reading.report.warnings():
        note(line)


def split_sources(sources: Source, reading: Reading) -> tuple[list[File], list[Iterator[Document]]]:
    """The files of a corpus, each once, and the streams of documents that can be read only once."""
    files: dict[str, File] = {}
    streams: list[Iterator[Document]] = []
    for source in sources if is_list_of_sources(sources) else [sources]:  # type: ignore[union-attr]
        if not isinstance(source, str | os.PathLike):
            streams.append(read_records("the documents", _from_memory(source, reading), reading))
        elif os.path.isdir(source):  # noqa: PTH112 (Path.is_dir fails on a long string)
            for path in _walk(Path(source), reading.report):
                files.setdefault(os.path.realpath(path), File(path, is_named=False))
        elif os.path.isfile(source):  # noqa: PTH113
            files[os.path.realpath(source)] = File(Path(source), is_named=True)
        elif Path(source) == STDIN or os.path.exists(source):  # noqa: PTH110
            streams.append(read_file(Path(source), reading))
        else:
            raise InputError(source, "there is no such file or folder. Check the path.")
    return list(files.values()), streams


def is_list_of_sources(sources: Any) -> bool:
    """Tell `["a.txt", frame]` from `["Some text.", "More text."]`, which is itself one source."""
    if not isinstance(sources, list | tuple) or any(isinstance(item, Mapping | Document) for item in sources):
        return False
    # A mistyped folder must not pass for a text of one word.
    if all(isinstance(item, str) and item.isascii() and len(item.split()) == 1 for item in sources):
        return True
    return any(
        not isinstance(item, str) or item == "-" or suffix(item) in SUFFIXES - {""} or os.path.exists(item)  # noqa: PTH110
        for item in sources[:100]
        if item is not None
    )


def _walk(folder: Path, report: Report) -> Iterator[Path]:
    """The readable files under a folder. Hidden files and synet's own projects are not part of a corpus.

    Links are followed, but not back to a folder that has been met or that holds this one.
    """

    def refused(error: OSError) -> None:
        report.faults.append(f"Skipped {error.filename}: {str(error.strerror).lower()}.")

    met = set(folder.resolve().parents)
    for root, folders, names in os.walk(folder, onerror=refused, followlinks=True):
        here = Path(root)
        if here.resolve() in met or (here != folder and is_project(here)):
            folders.clear()
            continue
        met.add(here.resolve())
        folders[:] = sorted(name for name in folders if not is_hidden(name))
        for path in (here / name for name in sorted(names) if not is_hidden(name)):
            if suffix(path) not in SUFFIXES:
                report.others.append(str(path))
            elif os.access(path, os.R_OK) and path.is_file():
                yield path
            else:
                report.faults.append(f"Skipped {path}: it is a broken link, a device, or not yours to read.")


def _from_memory(source: Any, reading: Reading) -> Iterator[tuple[str, Any]]:
    if hasattr(source, "iter_rows"):
        source = source.iter_rows(named=True)
    elif hasattr(source, "itertuples"):
        source = source.to_dict("records")
    for number, item in enumerate(source, 1):
        place = f"document {number}"
        if isinstance(item, Document | Mapping):
            yield place, item
        elif isinstance(item, str):
            yield place, Document(place, field_text(item))
        elif isinstance(item, os.PathLike):
            yield from ((place, document) for document in read_file(Path(item), reading))
        elif item is not None:
            raise SynetError(f"Document {number} is a {type(item).__name__}. Pass texts, dictionaries or a data frame.")
