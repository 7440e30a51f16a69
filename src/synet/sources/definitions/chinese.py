"""Chinese cues: 又稱, 別名, 簡稱, 也稱為 and their kin. They are matched in the simplified script."""

import re
from collections.abc import Iterator, Sequence

from synet.sources.definitions.finds import Find, Stretch
from synet.text.words import HAN, simplify

_AS = "(?:之为|为|作|做)?"
_CUES = {
    "spelled": f"[也又亦或](?:写作|写成|写为|作(?![为用者])|译{_AS})|旧译{_AS}",
    "shortened": f"(?:英文|中文)?(?:简称|缩写|简写|省称|略称){_AS}",
    "also": f"[也又亦或还](?:可以|可|常)?被?(?:称|叫|名){_AS}|(?:别名|别称|异名|一名|别号){_AS}",
    "often": f"(?:俗称|俗名|通称|习称|惯称|世称|人称|昵称|绰号|(?:通常|一般|常|俗|民间)被?称){_AS}",
    "formerly": f"(?:旧称|旧名|古称|古名|原名|原称|今称|今名|现称|昔称|曾称|改称|改名){_AS}",
    "formally": f"(?:全称|全名|学名|本名|正式名称|英文名称?)(?:是|{_AS})",
}
_CUE = re.compile("(?:" + "|".join(f"(?P<{family}>{cue})" for family, cue in _CUES.items()) + ")(?![词称的])[:： ]?")
_LETTER = rf"[{HAN}\w·‧．+#&/-]"
_TERM = rf"{_LETTER}(?:{_LETTER}|(?<=[A-Za-z.]) (?=[A-Za-z])|(?<=[A-Za-z])\.){{0,39}}"
_QUOTED = r"[「“『\"《〈](?P<quoted>[^「」“”『』\"《》〈〉，。]{1,40})[」”』\"》〉]"
_ASIDE = r"(?: ?[（(][^（）()]*[)）])* ?"
_ITEM = re.compile(rf"(?:{_QUOTED}|(?P<bare>{_TERM})){_ASIDE}")
_SEPARATOR = re.compile("、|或者?|和|以?及|与|(?=[「“])")
_HEAD = re.compile(rf"(?:{_QUOTED}|(?P<bare>{_TERM})){_ASIDE}(?P<link>[，,（(：:]?) ?$")
_EQUATED = re.compile(
    rf"(?:^|[是为即：，\s]){_ITEM.pattern}的(?P<cue>别名|别称|简称|俗称|旧称|古称|全称|缩写|异名|省称|旧名)[。，；]"
)
_HEADWORD = re.compile(rf"[【\[]?(?P<term>{_TERM})(?:[】\]]|{_ASIDE}[：:]| (?=[{HAN}「（]))")
_SUBJECT = re.compile(rf"[「“《]?(?P<term>{_TERM}?)[」”》]?{_ASIDE}(?:[，,。]|是|指|为)")
_FUNCTION = re.compile("[的是在为把被将与和及或了其这此那该有于从对称即因故所]")
_NO_TERM = re.compile("^[其此这该之]|为")
_ADVERB = re.compile("(?:[亦或也又故后初原今现古它]|通常|一般|早期|民间|英[文语]|因此|所以|有时)+")
_LONGEST = 12

TRIGGER = "[称稱名叫作译譯写寫号號]"
"""Only the sentences that match this are read."""


def find_chinese(text: str, earlier: Sequence[tuple[str, bool]], opens_paragraph: bool) -> Iterator[Find]:
    """The finds in one sentence. `earlier` has its document's sentences before it, nearest first, each with whether
    it opens a paragraph."""
    simple = simplify(text)
    heads: list[tuple[Stretch, str]] = []
    last_end = -1
    for cue in _CUE.finditer(simple):
        aliases = list(_read_aliases(simple, cue.end()))
        if not aliases:
            continue
        # In "A，又稱B，俗稱C" every name is A's.
        if not (heads and cue.start() <= last_end + 3):
            heads = _read_heads(simple, cue.start())
            if not heads or heads[0][1] == "comma":
                topics = _topic(simple, earlier, opens_paragraph, cue.start())
                heads += [topic for topic in topics if not heads or topic[0].sentences_back]
        last_end = aliases[-1].end
        for place, alias in enumerate(aliases):
            for head, link in heads:
                yield Find(head, alias, text[cue.start() : cue.end()], str(cue.lastgroup), link, place)
    for match in _EQUATED.finditer(simple):
        alias = _stretch(match, "stop")
        if alias.edge != "quoted" and (copula := re.search("[是为即]", match["bare"])):
            alias = alias._replace(start=alias.start + copula.end())
        if alias.edge == "quoted" or (alias.start < alias.end and not _FUNCTION.search(simple, alias.start, alias.end)):
            for head, link in _topic(simple, earlier, opens_paragraph, alias.start):
                yield Find(head, alias, text[match.start("cue") - 1 : match.end("cue")], "equated", link)


def _stretch(match: re.Match[str], edge: str) -> Stretch:
    return Stretch(*match.span("quoted"), "quoted") if match["quoted"] else Stretch(*match.span("bare"), edge)


def _read_aliases(text: str, at: int) -> Iterator[Stretch]:
    while item := _ITEM.match(text, at):
        alias, at = _stretch(item, "comma" if text[item.end() : item.end() + 1] in "，,、" else "stop"), item.end()
        if item["bare"]:
            if cut := re.compile("或|等$|和|及|[的是]").search(text, alias.start + 1, alias.end):
                edge = "function" if cut[0] in "的是" else "conjunction"
                alias, at = Stretch(alias.start, cut.start(), edge), cut.start()
            if _NO_TERM.search(text[alias.start : alias.end]) or _CUE.match(text, alias.start):
                return
            if _han_length(text, alias) > _LONGEST:
                return
        yield alias
        separator = _SEPARATOR.match(text, at)
        if not separator:
            return
        at = separator.end()


def _han_length(text: str, term: Stretch) -> int:
    return sum(not character.isascii() for character in text[term.start : term.end])


def _read_heads(text: str, cue: int) -> list[tuple[Stretch, str]]:
    """The terms that may end just before a cue, with how the cue hangs on to them."""
    import rjieba

    match = _HEAD.search(text, max(0, cue - 100), cue)
    if not match or _ADVERB.fullmatch(match["bare"] or ""):
        return []
    link = "bracket" if match["link"] in ("（", "(") else "comma" if match["link"] else "adjacent"
    head = _stretch(match, "comma" if match.start() else "start")
    is_plain = _han_length(text, head) <= _LONGEST and not _FUNCTION.search(text, head.start + 1, head.end)
    if link == "comma":
        # After a comma the cue speaks of the sentence's subject, and not of the nearest noun.
        return [(head, link)] if match.start() == 0 and is_plain else []
    if head.edge == "quoted":
        return [(head, link)]
    heads = [(head, link)] if is_plain and (head.edge == "start" or link == "bracket") else []
    if heads and link == "adjacent":
        return heads
    start = head.end
    for word, tag in reversed(rjieba.tag(text[head.start : head.end])[1:][-3:]):
        if tag[0] not in "nvaljse" or _FUNCTION.fullmatch(word):
            break
        start -= len(word)
        edge = "function" if _FUNCTION.match(text, start - 1) else "cut"
        if head.end - start > 1:
            heads.append((Stretch(start, head.end, edge), link))
    return heads


def _topic(
    text: str, earlier: Sequence[tuple[str, bool]], opens_paragraph: bool, before: int
) -> list[tuple[Stretch, str]]:
    """What a cue with no subject speaks of: the paragraph's headword, the heading above it, or its first subject."""
    sentences = [(text[:before], opens_paragraph), *((simplify(other), opens) for other, opens in earlier)]
    back = next((i for i, (_, opens) in enumerate(sentences) if opens), len(sentences) - 1)
    headword = _HEADWORD.match(sentences[back][0])
    # 人名： and 書名： say what sort of thing the headword above them is.
    if headword and not headword["term"].endswith("名"):
        return [(Stretch(*headword.span("term"), "title", back), "topic")]
    subjects = []
    for i in dict.fromkeys([0, back]):
        subject = _SUBJECT.match(sentences[i][0])
        if subject and len(subject["term"]) <= _LONGEST and not _FUNCTION.search(subject["term"]):
            subjects.append((Stretch(*subject.span("term"), "start", i), "chain"))
    for i in range(back + 1, len(sentences)):
        heading, opens = sentences[i]
        if opens and sentences[i - 1][1] and re.fullmatch(_TERM, heading):
            return [(Stretch(0, len(heading), "title", i), "topic"), *(s for s in subjects if not s[0].sentences_back)]
    return subjects
