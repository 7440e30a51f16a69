"""A document, as every reader gives it."""

from dataclasses import dataclass

PAGE_BREAK = "\f"


@dataclass(slots=True)
class Document:
    """A named text, one paragraph to a line. A title, if it has one, is the first line."""

    name: str
    """A record's own id, by which clicks and judgments name it. Failing that its title, or where it stands."""
    text: str
    titled: bool = False
    """Whether this is a record whose first line is its title field."""
    paging: str = ""
    """`page`, `slide` or `section`, if a `PAGE_BREAK` follows each one."""
