"""The running text of an XML tree, whichever vocabulary it is in."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from synet.corpus.readers.glossaries import lay_out
from synet.corpus.readers.hyphens import mend_words

PARSING = {"resolve_entities": False, "no_network": True, "remove_comments": True, "remove_pis": True}
"""For lxml. A file can make it neither fetch nor expand anything."""


class Vocabulary(NamedTuple):
    """What a format's elements mean for its text, by their names without a namespace."""

    marks: Mapping[str, tuple[str, str]]
    """What goes before and after an element."""
    unread: Collection[str] = ()
    asides: Collection[str] = ()
    """Notes and boxes, which are anchored inside a sentence and must not be read there."""


def parse(content: bytes) -> Any:
    from lxml import etree

    return etree.fromstring(content, etree.XMLParser(**PARSING))


def local_name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def tree_text(root: Any, vocabulary: Vocabulary) -> str:
    """One paragraph to a line, with the asides last. The tree is used up."""
    from lxml import etree

    etree.strip_elements(root, *_in_any_namespace(vocabulary.unread), with_tail=False)
    for aside in [aside for tag in _in_any_namespace(vocabulary.asides) for aside in root.iterdescendants(tag)]:
        if aside.tail:
            put_before(aside, aside.tail)
            aside.tail = None
        root.append(aside)
    for tag, (before, after) in vocabulary.marks.items():
        for element in root.iterdescendants("{*}" + tag):
            if before:
                put_before(element, before)
            if after:
                element.tail = after + (element.tail or "")
    return mend_words(lay_out(etree.tostring(root, method="text", encoding="unicode", with_tail=False)))


def put_before(element: Any, mark: str) -> None:
    earlier = element.getprevious()
    if earlier is None:
        parent = element.getparent()
        parent.text = (parent.text or "") + mark
    else:
        earlier.tail = (earlier.tail or "") + mark


def _in_any_namespace(tags: Collection[str]) -> list[str]:
    return ["{*}" + tag for tag in tags]
