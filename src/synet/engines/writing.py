"""Writing an export to a file, without replacing one that is not ours."""

from pathlib import Path
from typing import Any

from synet.core.errors import SynetError
from synet.core.files import StrPath, check_output, write_atomically
from synet.core.progress import note
from synet.core.terminal import print_file
from synet.engines.export import prepare
from synet.engines.losses import Loss
from synet.engines.table import FORMATS, format_name
from synet.formats.reading import read_synonyms
from synet.formats.sheets import read_workbook
from synet.formats.tables import HEADER
from synet.records import Thesaurus


def write_thesaurus(
    thesaurus: Thesaurus, format: str, path: StrPath | None = None, *, force: bool = False, **options: Any
) -> list[Loss]:
    """Write to `path` or to standard output, and return what the format cannot hold."""
    format = format_name(format)
    if path is not None:
        check_output(path, lambda existing: is_ours(existing, format), force=force)
    elif format == "xlsx":
        raise SynetError("A workbook cannot go to standard output. Name a file with -o.")
    export = prepare(thesaurus, format, **options)
    if options.get("only_new") and not (export.thesaurus.rules or any(group.new for group in export.thesaurus.sets)):
        note("No set has new terms. Only a project tells the new ones from your own: see synet mine --known.")
    content = export.content
    if (usual := export.target.usual_bytes) and len(content) > usual[0] and not options.get("max_bytes"):
        remedy = f"To keep your own rules and the most useful mined ones, export with --max-bytes {usual[0]}"
        note(f"The rules take {len(content):,} bytes, which {usual[1]} refuses. {remedy}.")
    if path is None:
        print_file(content)
    else:
        with write_atomically(path, binary=True) as stream:
            stream.write(content)
    return export.losses


def is_ours(path: Path, format: str) -> bool:
    """Whether a file bears one of our marks or, where it has no room for one, is just what we would write."""
    if not path.is_file():
        return False
    content = path.read_bytes()
    if any(target.mark and target.mark.encode() in content[:1000] for target in FORMATS.values()):
        return True
    try:
        if format == "xlsx":
            return [tuple(rows[0].cells) for rows in read_workbook(path).values()] == [HEADER]
        thesaurus = Thesaurus() if FORMATS[format].mark else read_synonyms(path, format=format)
        return prepare(thesaurus, format, limits=False).content == content
    except SynetError:
        return False
