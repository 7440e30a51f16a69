"""From what a user names, a project or any synonym file, to records."""

from pathlib import Path
from typing import Any

from synet.core.layout import is_project
from synet.formats.reading import is_path, read_synonyms
from synet.records import Thesaurus


def read_source(source: Any, **options: Any) -> Thesaurus:
    """A project's accepted synonyms, or else whatever `read_synonyms` reads."""
    project = as_project(source)
    return read_synonyms(project.thesaurus() if project else source, **options)


def as_project(source: Any) -> Any:
    """The `Project` that a source is, or whose folder it names. Otherwise None."""
    if is_path(source) and Path(source).is_dir() and is_project(source):
        from synet.project import Project

        return Project(source)
    return source if hasattr(type(source), "thesaurus") else None
