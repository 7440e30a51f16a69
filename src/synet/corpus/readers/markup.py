"""The running text of a web page or a Markdown page."""

import re

_UNREAD_TAGS = ["script", "style", "noscript", "template", "svg", "nav", "footer", "pre"]
_BLOCK_TAGS = (
    "p,div,br,hr,li,dt,dd,td,th,h1,h2,h3,h4,h5,h6,title,section,article,aside,header,main,blockquote,caption,"
    "figcaption,option,button,summary"
)
_BREAK = "\ue000"
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)


def from_html(html: str) -> str:
    """What a reader of the page reads, without its navigation and code listings."""
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(html)
    page.strip_tags(_UNREAD_TAGS)
    for block in page.css(_BLOCK_TAGS):
        block.insert_before(_BREAK)
        block.insert_after(_BREAK)
    blocks = page.root.text().split(_BREAK) if page.root else []
    return "\n".join(filter(None, (" ".join(block.split()) for block in blocks)))


def from_markdown(markdown: str) -> str:
    """The text of a Markdown page, as it reads once rendered."""
    from markdown_it import MarkdownIt

    return from_html(MarkdownIt().enable("table").render(_FRONT_MATTER.sub("", markdown)))
