"""Exporting and previewing whatever the user names: a project, a file, groups or a data frame."""

from collections.abc import Callable
from typing import Any

from synet.core.files import StrPath
from synet.engines import Loss, Preview, Previewer, prepare, write_thesaurus
from synet.engines.draft import Weights
from synet.shipping.opening import as_project, read_source


def write_synonyms(
    thesaurus: Any, format: str, path: StrPath | None = None, *, force: bool = False, **options: Any
) -> list[Loss]:
    """Write synonyms in one of `FORMATS`, to `path` or to standard output, and return what the format cannot hold.

    `thesaurus` is a `Thesaurus`, a project's folder, or anything that `read_synonyms` reads. The options:

    - `analyzer`: the engine's tokenizer, stop words and stemmer. Terms that it analyses alike count as one.
    - `ambiguous`: `one-way`, `two-way` or `drop`, for every term that is in several sets. Without it the user's own
      pairs go both ways, and only mined ones are one-way.
    - `phase`: `search` for the sets and search-time rules, `index` for the index-time rules.
    - `only_new`: only the sets that gained terms, and mined rules; in SKOS and tables, only the new labels.
    - `max_rules`, `max_bytes`: what your engine holds. Mined rules are cut to fit, and the user's only after them.
    - `limits`: false to cut nothing for size.
    - `boosts`: for Solr, write the user's weights as `term|0.8`.
    - `locale`: for Typesense, that of the searched field.
    - `weights`: the probability of each mined pair, most useful first, for Querqy and for cuts. A project has its own.
    """
    options.setdefault("weights", weights_of(thesaurus))
    return write_thesaurus(read_source(thesaurus), format, path, force=force, **options)


def render_synonyms(thesaurus: Any, format: str, **options: Any) -> tuple[bytes, list[Loss]]:
    """What `write_synonyms` would write, and what it would return."""
    options.setdefault("weights", weights_of(thesaurus))
    export = prepare(read_source(thesaurus), format, **options)
    return export.content, export.losses


def previewer(thesaurus: Any, format: str = "solr", **options: Any) -> Previewer:
    """An export, planned once, to try many queries against."""
    options.setdefault("weights", weights_of(thesaurus))
    return Previewer(read_source(thesaurus), format, **options)


def preview(thesaurus: Any, query: str, format: str = "solr", **options: Any) -> Preview:
    """What one query finds in the engine that loads this format."""
    return previewer(thesaurus, format, **options).preview(query)


def weights_of(source: Any) -> Callable[[], Weights] | None:
    """The `weights` of an export from this source. Only a project has any."""
    project = as_project(source)
    return project.weights if project else None
