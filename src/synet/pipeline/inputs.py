"""The files that a project is made from, and copies of what was given without a file."""

import json
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args

from synet.core.errors import InputError
from synet.core.files import open_bytes, write_atomically
from synet.core.keys import digest
from synet.core.layout import SYNONYMS_FILE
from synet.engines import prepare
from synet.formats.reading import is_path
from synet.records import Thesaurus
from synet.shipping.opening import read_source

if TYPE_CHECKING:
    from synet.corpus import Document

Role = Literal["corpus", "known", "blocklist", "queries", "clicks", "candidates"]
ROLES: tuple[Role, ...] = get_args(Role)
COPIES = "inputs"
_DOCUMENTS = ".documents"
# Documents and logs are large, and not always for a repository's readers.
_IGNORED = "corpus-*\nqueries-*\nclicks-*\n"


@dataclass(frozen=True)
class Input:
    """A file or folder, and how to read it: `encoding`, and for a table `columns`, `id_column` and `header`."""

    path: Path
    reading: Mapping[str, Any] = field(default_factory=dict)

    @property
    def encoding(self) -> str | None:
        return self.reading.get("encoding")


def as_inputs(role: Role, given: Any, folder: Path, reading: Mapping[str, Any], columns: Sequence[str]) -> list[Input]:
    """What a caller gave, as files. Data and streams, which cannot be read again, are copied into the project."""
    inputs = []
    reading = {key: value for key, value in reading.items() if role in ("known", "candidates") or key == "encoding"}
    for source in _each(role, given):
        path = Path(os.path.abspath(source)) if is_path(source) and str(source) != "-" else None  # noqa: PTH100
        if path and not path.exists():
            raise InputError(source, "there is no such file or folder. Check the path.")
        # The project's own file cannot be read again either, since the run writes it anew.
        if path and (path.is_file() or path.is_dir()) and path != folder / SYNONYMS_FILE:
            inputs.append(Input(path, reading))
        else:
            inputs.append(Input(_copy(role, source, folder / COPIES, reading, columns)))
    return inputs


def is_given(source: Any) -> bool:
    return source is not None and not (isinstance(source, list | tuple) and not source)


def is_copy(one: Input, folder: Path) -> bool:
    return one.path.parent == folder / COPIES and one.path.name.partition("-")[0] in ROLES


def drop_unused_copies(used: Iterable[Input], folder: Path) -> None:
    kept = {one.path for one in used}
    for path in (folder / COPIES).glob("*-" + "[0-9a-f]" * 24 + ".*"):
        if path not in kept and is_copy(Input(path), folder):
            path.unlink()


def corpus_source(one: Input, columns: Sequence[str], encoding: str | None) -> Any:
    """An input, for a `build_corpus` that reads its files in `encoding`."""
    from synet.corpus import read_documents

    if one.path.suffix == _DOCUMENTS:
        return _read_documents(one.path)
    return one.path if one.encoding == encoding else read_documents(one.path, columns, encoding=one.encoding)


def _each(role: Role, given: Any) -> list[Any]:
    """One source, or each of a list of sources."""
    from synet.corpus.sources import is_list_of_sources

    if not is_given(given):
        return []
    if role == "corpus":
        return list(given) if is_list_of_sources(given) else [given]
    is_files = isinstance(given, list | tuple) and all(_is_file_name(role, item) for item in given)
    return list(given) if is_files else [given]


def _is_file_name(role: Role, item: Any) -> bool:
    """As against a rule such as "tv, television", a term or a query."""
    if not isinstance(item, str):
        return isinstance(item, os.PathLike)
    if role in ("known", "candidates"):
        return os.path.exists(item) or not ("," in item or "=>" in item or "\t" in item)  # noqa: PTH110
    return "." in item and os.path.isfile(item)  # noqa: PTH113


def _copy(role: Role, source: Any, home: Path, reading: Mapping[str, Any], columns: Sequence[str]) -> Path:
    """The copy is named after its content, so that a run which fails leaves the last one's copy alone."""
    from synet.corpus import read_documents
    from synet.formats.terms import read_terms
    from synet.search import LogReader

    home.mkdir(exist_ok=True)
    (home / ".gitignore").write_text(_IGNORED)
    draft, encoding = home / f".{role}.draft", reading.get("encoding")
    with write_atomically(draft) as stream:
        if role in ("known", "candidates"):
            stream.write(prepare(read_source(source, **reading), "jsonl").content.decode())
        elif role == "corpus":
            documents = read_documents([source] if is_path(source) else source, columns, encoding=encoding)
            stream.writelines(json.dumps(asdict(document)) + "\n" for document in documents)
        elif role == "blocklist":
            json.dump(sorted(read_terms(source, encoding=encoding)), stream)
        else:
            stream.writelines(json.dumps(row) + "\n" for row in LogReader.rows(source, role == "clicks", encoding))
    ending = {"corpus": _DOCUMENTS, "blocklist": ".json"}.get(role, ".jsonl")
    return Path(shutil.move(draft, home / f"{role}-{digest(draft)}{ending}"))


def _read_documents(path: Path) -> Iterator["Document"]:
    from synet.corpus import Document

    with open_bytes(path) as lines:
        for number, line in enumerate(lines, 1):
            try:
                yield Document(**json.loads(line))
            except (ValueError, TypeError) as error:
                raise InputError(path, "this copy of your documents is damaged. Give them again.", number) from error


def read_thesauri(inputs: Iterable[Input]) -> Thesaurus:
    """Some files of synonyms, as one thesaurus."""
    parts = [read_source(one.path, **one.reading) for one in inputs]
    return Thesaurus(tuple(one for p in parts for one in p.sets), tuple(rule for p in parts for rule in p.rules))
