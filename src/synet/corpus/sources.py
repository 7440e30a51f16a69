"""What the user names as a corpus: files, folders, standard input, iterables and data frames."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from synet.core.errors import InputError, SynetError
from synet.core.files import StrPath, suffix
from synet.core.progress import note
from synet.corpus.documents import Document, from_record
from synet.corpus.readers import SUFFIXES, read_file

Source = StrPath | Iterable[Any]
"""A path, a data frame, an iterable of texts or of records, or a list of any of those."""

STDIN = Path("-")


def read_documents(sources: Source, columns: Sequence[str] = ()) -> Iterator[Document]:
    """Stream the documents of a corpus."""
    files, others = split_sources(sources, columns)
    return chain(chain.from_iterable(read_file(file, columns) for file in files), *others)


def split_sources(sources: Source, columns: Sequence[str]) -> tuple[list[Path], list[Iterator[Document]]]:
    """The files of a corpus, and the streams of documents that can be read only once."""
    files: list[Path] = []
    others: list[Iterator[Document]] = []
    for source in sources if _is_list_of_sources(sources) else [sources]:  # type: ignore[union-attr]
        if not isinstance(source, str | os.PathLike):
            others.append(_from_memory(source, columns))
        elif os.path.isdir(source):  # noqa: PTH112 (Path.is_dir fails on a long string)
            files.extend(_walk(Path(source)))
        elif os.path.isfile(source):  # noqa: PTH113
            files.append(Path(source))
        elif Path(source) == STDIN or os.path.exists(source):  # noqa: PTH110
            others.append(read_file(Path(source), columns))
        else:
            raise InputError(source, "there is no such file or folder. Check the path.")
    return list(dict.fromkeys(files)), others


def _is_list_of_sources(sources: Any) -> bool:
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


def _walk(folder: Path) -> list[Path]:
    """The readable files under a folder. Hidden files and synet's own projects are not part of a corpus."""
    from synet.project import is_project

    files: list[Path] = []
    skipped: Counter[str] = Counter()
    for root, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and not is_project(Path(root, name)))
        for name in sorted(name for name in names if not name.startswith(".")):
            if suffix(name) in SUFFIXES:
                files.append(Path(root, name))
            else:
                skipped[suffix(name)] += 1
    if skipped:
        kinds = ", ".join(f"{count:,} {ending}" for ending, count in skipped.most_common(6))
        note(f"{folder}: left out files of other kinds ({kinds}). Name a text file by itself to have it read.")
    return files


def _from_memory(source: Any, columns: Sequence[str]) -> Iterator[Document]:
    if hasattr(source, "iter_rows"):
        source = source.iter_rows(named=True)
    elif hasattr(source, "itertuples"):
        source = source.to_dict("records")
    for number, item in enumerate(source, 1):
        if isinstance(item, Document):
            yield item
        elif isinstance(item, str):
            yield Document(f"document {number}", item)
        elif isinstance(item, Mapping):
            yield from_record(item, columns, f"document {number}")
        elif isinstance(item, os.PathLike):
            yield from read_file(Path(item), columns)
        elif item is not None:
            raise SynetError(f"Document {number} is a {type(item).__name__}. Pass texts, dictionaries or a data frame.")
