"""The names in a project's folder, and how to tell such a folder from any other."""

from pathlib import Path

from synet.core.files import StrPath

SETTINGS_FILE = "synet.toml"
FORMAT_FILE = "synet-format"
SYNONYMS_FILE = "synonyms.txt"
DECISIONS = "decisions"
MINED = "mined"
DERIVED = "derived"
FORMAT_1_FILE = "project.sqlite"


def is_project(path: StrPath) -> bool:
    """Whether this folder is a project of any format, even one that has not run yet."""
    folder = Path(path)
    return (folder / FORMAT_FILE).is_file() or (folder / SETTINGS_FILE).is_file() or has_format_1(folder)


def has_format_1(folder: Path) -> bool:
    """Whether the folder holds the one SQLite file that was a whole project. A killed first run leaves it empty."""
    try:
        with (folder / FORMAT_1_FILE).open("rb") as stream:
            header = stream.read(72)
    except OSError:
        return False
    return not header or header[68:] == b"SYNT"
