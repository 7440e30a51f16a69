"""Keeping PROJECT/synonyms.txt in step with the project."""

import sqlite3
from pathlib import Path

from synet.records import Thesaurus
from synet.store.database import get_setting, put_setting, reading, writing
from synet.store.rows import SET_COLUMNS, load_set, select_decisions, select_rules, weigh

SYNONYMS_FILE = "synonyms.txt"


def load_thesaurus(db: sqlite3.Connection) -> Thesaurus:
    """The accepted sets and the one-way rules, with decisions applied."""
    rows = db.execute(f"SELECT {SET_COLUMNS} FROM sets WHERE NOT hidden ORDER BY number")
    sets = tuple(load_set(*row) for row in rows)
    rules = select_rules(db)
    verdicts = weigh(db, select_decisions(db, "undone IS NULL"))
    return Thesaurus(sets, tuple(verdicts.apply_to_rules(rules)))


def is_stale(db: sqlite3.Connection, folder: Path) -> bool:
    """Whether a run has finished, and synonyms.txt is missing or behind the latest run or decision."""
    revision = get_setting(db, "revision")
    return revision is not None and (get_setting(db, "written") != revision or not (folder / SYNONYMS_FILE).exists())


def refresh_synonyms_file(folder: Path) -> None:
    """Rewrite synonyms.txt if it is stale. Readers and decisions go on meanwhile."""
    from filelock import FileLock

    from synet.engines import write_thesaurus as write_synonyms

    # Writers of the file take turns, or a slow one could replace a newer file with its older one.
    with FileLock(folder / f".{SYNONYMS_FILE}.lock"):
        with reading(folder) as db:
            if not is_stale(db, folder):
                return
            revision, thesaurus = get_setting(db, "revision"), load_thesaurus(db)
        write_synonyms(thesaurus, "solr", folder / SYNONYMS_FILE, force=True)
        with writing(folder) as db:
            put_setting(db, "written", revision)
