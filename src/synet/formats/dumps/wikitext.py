"""What an article's wikitext says: its prose, the names of its subject, and the senses that it lists."""

import html
import re
from collections.abc import Iterator
from urllib.parse import unquote

from synet.core.errors import require_extra
from synet.formats.dumps.aliases import aliases_in, bare_title, tidy_names
from synet.text.words import fold

_UNREAD = re.compile(
    r"<!--.*?-->|<(?:ref|references)\b[^<>]*/>"
    r"|<(ref|references|math|chem|gallery|timeline|score|imagemap|source|syntaxhighlight)\b[^<>]*>.*?</\1\s*>",
    re.DOTALL | re.IGNORECASE,
)
_INNER_LINK = re.compile(r"\[\[((?:[^\[\]]++|\[(?!\[)[^\[\]]*+\])*+)\]\]")
_INNER_TEMPLATE = re.compile(r"\{\{((?:[^{}]++|\{(?!\{)|\}(?!\}))*+)\}\}")
_INNER_TABLE = re.compile(r"\{\|(?:[^{|]++|\{(?!\|)|\|(?!\}))*+\|\}")
_SCRIPT_RULE = re.compile(r"-\{(?:[A-Z]\||zh[\w-]*:)?([^;{}]*)[^{}]*\}-")
_NOT_A_PAGE = re.compile(r"\s*((?i:file|image|category|文件|檔案|图像|圖像|分类|分類)|[a-z]{2,3}(-[a-z]+)*):")
_WRAPPER = re.compile(r"lang(-[\w-]+)?|native name|transl|nowrap|nobr|small|big|nobold|noitalic|sic|flag|plain ?list")
_LIST = re.compile(r"ubl|unbulleted list|hlist|flat ?list|bulleted list|collapsible list")
_CLEANUPS = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in [
        (r"\[(?:https?:)?//[^\s\]]+ ?([^\]\n]*)\]", r"\1"),
        (r"<(?:br|BR|/?li|/?p)\b[^<>]*>", "\n"),
        (r"</?[a-zA-Z][^<>\n]*>|__[A-Z]+__|''+", ""),
        (r"^(?:=.*=[ \t]*$|[*#:;]+[ \t]*)", ""),
        (r"(?<=[(（])[\s;,；，]+", ""),
        (r" ?\(\)|（）", ""),
    ]
]
_DEEPEST_NESTING = 12

_DISAMBIGUATION = re.compile(
    r"\{\{\s*([\w -]*disambig(uation)?|dab|disamb|hndis|geodis|numberdis|[\w ]*消歧[义義])\s*[|}]|__DISAMBIG__",
    re.IGNORECASE,
)
_SENSE = re.compile(r"^[*#]+[ \"'《]*\[\[(:?[^\]|#:]+)[\]|](.*)", re.MULTILINE)
_INFOBOX = re.compile(r"infobox|(taxo|species|chem|drug|geo)box|[信资資][息讯訊]框", re.IGNORECASE)
_CLOSING_SECTION = re.compile(
    r"^==\s*(see also|references|external links|further reading|[参參][见見考][^=]*|外部[链連][接結])\s*==",
    re.IGNORECASE | re.MULTILINE,
)


def plain_text(wikitext: str) -> str:
    """The words that a reader sees, a paragraph to a line, without notes, tables, pictures and headings."""
    text = _SCRIPT_RULE.sub(r"\1", _expand(_UNREAD.sub("", wikitext)))
    for pattern, replacement in _CLEANUPS:
        text = pattern.sub(replacement, text)
    return "\n".join(filter(None, (" ".join(line.split()) for line in html.unescape(text).split("\n"))))


def without_appendices(wikitext: str) -> str:
    """The page as far as its see-also list, references or links."""
    closing = _CLOSING_SECTION.search(wikitext)
    return wikitext[: closing.start()] if closing else wikitext


def _expand(text: str) -> str:
    """Replace links, templates and tables by their text, from the innermost outwards."""
    for pattern, replacement in ((_INNER_LINK, _link_text), (_INNER_TEMPLATE, _template_text), (_INNER_TABLE, "")):
        for _ in range(_DEEPEST_NESTING):
            text, count = pattern.subn(replacement, text)
            if not count:
                break
    return text


def _link_text(link: re.Match[str]) -> str:
    target, piped, label = link[1].partition("|")
    return "" if _NOT_A_PAGE.match(target) else label if piped else link_target(target)


def link_target(written: str) -> str:
    """The title that a link names: `AT&T` for `:AT%26T`."""
    return html.unescape(unquote(written)).strip().removeprefix(":").replace("_", " ").strip()


def _template_text(template: re.Match[str]) -> str:
    name, *arguments = (part.strip() for part in template[1].split("|"))
    name, unnamed = name.lower(), [argument for argument in arguments if "=" not in argument]
    if _LIST.fullmatch(name):
        return "\n".join(unnamed)
    if name in ("convert", "cvt"):
        return " ".join(unnamed[: 4 if len(unnamed) > 3 and unnamed[2][:1].isdigit() else 2])
    if name in ("snd", "spaced ndash", "ndash", "mdash"):
        return " – "
    return unnamed[-1] if unnamed and _WRAPPER.fullmatch(name) else ""


def is_disambiguation(wikitext: str) -> bool:
    """Whether the page lists the senses of its title."""
    return _DISAMBIGUATION.search(wikitext) is not None


def listed_senses(name: str, wikitext: str) -> Iterator[tuple[str, str]]:
    """Each page that a disambiguation page gives as a sense of `name`, with the name as that sense spells it.

    A title that merely contains the name (Bluegrass music, for Bluegrass) is no sense of it. One page serves every
    case of a name, so Ada becomes ADA where it stands for initials or a code.
    """
    word = re.escape(fold(name))
    contains, qualifies = re.compile(rf"(?<![a-z]){word}(?![a-z])"), re.compile(rf"{word}($|, | of )")
    for written, gloss in _SENSE.findall(without_appendices(wikitext)):
        title = link_target(written)
        bare = bare_title(title)
        if qualifies.match(fold(bare)):
            yield title, bare[: len(name)]
        elif not contains.search(fold(bare)):
            initials = "".join(re.findall(r"\b[^\W\d](?=\w{3})|\b[A-Z]", bare)).upper()
            in_capitals = initials == name.upper() or (len(name) <= 4 and " code" in gloss)
            yield title, name.upper() if in_capitals else name


def subject_names(wikitext: str) -> list[str]:
    """The bold names in an article's first sentence, and the aliases in its infobox."""
    lead = _UNREAD.sub("", wikitext.partition("\n==")[0])
    return tidy_names([*_bold_names(lead), *_infobox_aliases(lead)])


def _bold_names(lead: str) -> list[str]:
    paragraph = next((line for line in _expand(lead).split("\n") if "'''" in line and line[0] not in ":*#"), "")
    paragraph = re.sub("''' [\"“]'''[^']+'''[\"”] '''", " ", paragraph)  # a nickname in the middle of a name
    names = []
    # Later sentences put the names of the subject's parts and kinds in bold, too.
    for index, piece in enumerate(re.split("'{3,}", paragraph)):
        if index % 2:
            names.append(plain_text(piece))
        elif names and re.search(r"[a-z)]{3}\.\s|。|\b(is|was|are|were) (an?|the|one)\b", piece):
            break
    return [name for name in names if len(name) > 1 or not name.isascii()]  # "(A)cquired" marks initials in bold


def _infobox_aliases(lead: str) -> list[str]:
    if not _INFOBOX.search(lead):
        return []
    require_extra("dumps", "Reading the infoboxes of a MediaWiki dump", module="mwparserfromhell")
    import mwparserfromhell

    # A later infobox is about something else, such as a film's soundtrack.
    templates = mwparserfromhell.parse(lead, skip_style_tags=True).ifilter_templates(recursive=False)
    infobox = next((template for template in templates if _INFOBOX.search(str(template.name))), None)
    if infobox is None or re.search("taxobox|speciesbox", str(infobox.name), re.IGNORECASE):
        return []  # a taxon's synonyms are obsolete names, run together with their authors
    return [alias for field in infobox.params for alias in aliases_in(str(field.name), plain_text(str(field.value)))]
