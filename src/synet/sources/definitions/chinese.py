"""Chinese, which has no spaces to show where a term starts. A sentence is read in the simplified script."""

import re
from collections.abc import Iterator
from itertools import accumulate

from synet.sources.definitions.finds import Find, Passage, Stretch
from synet.text.languages import CHINESE
from synet.text.languages.base import words
from synet.text.words import HAN, has_han, simplify

TRIGGERS = (rf"[{HAN}”》」][ ]?[（(][^（）()]{{2,70}}[）)]|[A-Za-z] ?[（(][{HAN}]",)
"""Only the sentences that match one of these, or one of the language's own, are read."""

_CUES = CHINESE.grammar.cues
_CUE = re.compile("(?:" + "|".join(f"(?P<_{i}>{cue.pattern})" for i, cue in enumerate(_CUES)) + ")(?![词称的])[:： ]*")
_LETTER = r"[\w·‧•・．+#&*/-]"
_TERM = rf"{_LETTER}(?:{_LETTER}|(?<=[A-Za-z.]) (?=[A-Za-z])|(?<=[A-Za-z])[.'’](?=[A-Za-z ])){{0,59}}"
_QUOTED = r"[「“『\"《〈](?P<quoted>[^「」“”『』\"《》〈〉，。]{1,50})[」”』\"》〉]"
_ASIDE = r"(?: ?[（(][^（）()]*[)）])* ?"
_ITEM = re.compile(rf"(?:{_QUOTED}|(?P<bare>{_TERM})){_ASIDE}")
_SEPARATOR = re.compile("、|[，,]?或者?|和|以?及|与|(?=[「“])")
# A company's name has its town in brackets: 蓝蛙（上海）有限公司.
_NAME = rf"(?:{_TERM}[（(][{HAN}]{{2,3}}[)）](?=[{HAN}]{{0,8}}(?:公司|中心|大会)))?{_TERM}"
_HEAD = re.compile(rf"(?:{_QUOTED}|(?P<bare>{_NAME})){_ASIDE}(?P<link>[，,（(：:]?|[（(][^（）()]*[，,；;]) ?$")
_EQUATED = re.compile(
    rf"(?:^|[是为即：，\s]){_ITEM.pattern}的(?P<cue>别名|别称|简称|俗称|旧称|古称|全称|缩写|异名|省称|旧名)[。，；]"
)
_GLOSS = re.compile(rf"(?<=[（(]) ?(?:即|或)?{_ITEM.pattern}(?=[）)，,；;])")
_HEADWORD = re.compile(rf"[【\[]?(?P<term>{_TERM})(?:[】\]]|{_ASIDE}[：:]| (?=[{HAN}「（]))")
_SUBJECT = re.compile(rf"[「“《]?(?P<term>{_TERM}?)[」”》]?{_ASIDE}(?:[，,。]|是|指|为)")
_FUNCTION = re.compile("[的是在为把被将与和及或了其这此那该有于从对称即因故所]")
_NO_TERM = re.compile("^[其此这该之]|为")
_ADVERB = re.compile("(?:[亦或也又故后初原今现古它]|通常|一般|早期|民间|英[文语]|因此|所以|有时)+")
_LEGAL_FORM = re.compile("(?:集团|控股)?(?:股份|有限|责任)|公司$")
_NAME_DOTS = "·•‧・"
_LONGEST, _LONGEST_NAME, _MOST_HEADS = 12, 30, 6
_NEVER_INSIDE = words("的 是 在 了 把 被 将 据 从 对 向 由 为 于 以 称 说 给 让 其 该 这 继")
_NEVER_INSIDE |= words("关于 根据 通过 包括 以及 获悉 作为 这是")
_EDGES = {"c": "conjunction", "p": "preposition", "v": "verb", "r": "determiner", "x": "stop"}
_EDGES |= dict.fromkeys("dfmqtuy", "function")
FOREIGN_SOUNDS = frozenset(
    "阿埃艾爱安昂奥澳巴芭拜班邦保堡鲍贝本比彼毕宾波伯博勃卜布查茨达戴黛丹当道德登邓迪狄蒂帝丁杜敦顿多厄恩尔法范菲费芬"
    "丰冯佛夫弗福芙盖甘冈戈哥格根贡古瓜圭哈海罕汉豪赫黑亨洪侯胡华怀惠霍基吉季济加贾简杰捷金津喀卡凯坎康考柯科克肯孔库"
    "夸奎昆拉莱赖兰朗劳勒雷蕾黎里理丽利莉连廉列烈林琳卢鲁路露伦罗洛吕马玛迈麦曼芒梅门蒙孟米密敏明摩莫默姆穆慕拿纳娜奈"
    "南内尼妮涅宁纽努诺欧帕潘庞培佩彭皮珀普奇齐恰钱乔切琼丘萨塞赛桑瑟森沙莎珊尚绍舍申圣施什史舒朔斯丝松苏索塔泰坦汤唐"
    "特滕提廷图吐托瓦万旺威韦维魏温文翁沃乌伍武西希锡夏肖谢辛欣休修雪逊雅亚延扬耶叶伊易因英尤约泽扎詹哲珍芝朱卓兹祖佐"
)
"""The characters in which foreign names are written."""


def find_chinese(passage: Passage) -> Iterator[Find]:
    """The finds in the passage's last sentence."""
    text = passage.texts[0]
    simple = simplify(text)
    heads: list[tuple[Stretch, str]] = []
    last_end = -1
    for cue in _CUE.finditer(simple):
        family, _, needs = _CUES[int(str(cue.lastgroup)[1:])]
        aliases = list(_read_aliases(simple, cue.end()))
        if not aliases or not _is_usable(simple, cue.start(), needs):
            continue
        # In "A，又稱B，俗稱C" every name is A's.
        if not (heads and cue.start() <= last_end + 3):
            heads = _read_heads(simple, cue.start(), aliases[0])
            if not heads or heads[0][1] == "comma":
                topics = _topic(passage, cue.start())
                heads += [topic for topic in topics if not heads or topic[0].sentences_back]
        last_end = aliases[-1].end
        for place, alias in enumerate(aliases):
            for head, link in heads:
                yield Find(head, alias, text[cue.start() : cue.end()].rstrip(":： "), family, link, place)
    yield from _equated(passage, simple)
    yield from _glosses(simple)


def _is_usable(text: str, cue: int, needs: str) -> bool:
    """Not where the cue's first character ends another word: 大学名列, 安全名单."""
    if not text[cue - 1 : cue].isalnum():
        return True
    cuts = accumulate(map(len, CHINESE.tokens(text[max(0, cue - 4) : cue + 1].replace(" ", "，"))))
    return needs == "nothing" and min(cue, 4) in cuts


def _equated(passage: Passage, text: str) -> Iterator[Find]:
    for match in _EQUATED.finditer(text):
        alias = _stretch(match, "stop")
        if alias.edge != "quoted" and (copula := re.search("[是为即]", match["bare"])):
            alias = alias._replace(start=alias.start + copula.end())
        if alias.edge == "quoted" or (alias.start < alias.end and not _FUNCTION.search(text, alias.start, alias.end)):
            cue = passage.texts[0][match.start("cue") - 1 : match.end("cue")]
            yield from (Find(head, alias, cue, "equated", link) for head, link in _topic(passage, alias.start))


def _glosses(text: str) -> Iterator[Find]:
    """A name in the other script, in brackets: 国内生产总值（GDP）, and GDP（国内生产总值）."""
    for match in _GLOSS.finditer(text):
        alias = _stretch(match, "stop" if text[match.end()] in "）)" else "comma")
        term = text[alias.start : alias.end]
        if not has_han(term):
            if re.match(r"\d?[^\W\d]", term):
                heads = _read_heads(text, match.start(), alias)
                yield from (
                    Find(head, alias, "", "aside", link) for head, link in heads if has_han(text[slice(*head[:2])])
                )
        elif not _CUE.search(term) and not _FUNCTION.match(term) and _han_length(text, alias) <= _LONGEST + 4:
            latin = re.search(r"[A-Za-z][A-Za-z\d.&' -]*(?<! )(?= ?.$)", text[: match.start()])
            if latin:
                yield Find(Stretch(*latin.span(), "case"), alias, "", "aside", "bracket")


def _stretch(match: re.Match[str], edge: str) -> Stretch:
    return Stretch(*match.span("quoted"), "quoted") if match["quoted"] else Stretch(*match.span("bare"), edge)


def _read_aliases(text: str, at: int) -> Iterator[Stretch]:
    while item := _ITEM.match(text, at):
        alias, at = _stretch(item, "comma" if text[item.end() : item.end() + 1] in "，,、" else "stop"), item.end()
        if item["bare"]:
            # Where a bracket closes the term, only 或 parts it: （简称中国和平基金会）.
            cuts = "或" if text[at : at + 1] in ("）", ")") and alias.end - alias.start <= 8 else "或|等$|和|及|[的是]"
            if cut := re.compile(cuts).search(text, alias.start + 1, alias.end):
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


def _read_heads(text: str, cue: int, alias: Stretch) -> list[tuple[Stretch, str]]:
    """The terms that may end just before a cue, with how the cue hangs on to them."""
    match = _HEAD.search(text, max(0, cue - 120), cue)
    if not match or _ADVERB.fullmatch(match["bare"] or ""):
        return []
    mark = match["link"]
    link = "in-bracket" if len(mark) > 1 else "bracket" if mark in ("（", "(") else "comma" if mark else "adjacent"
    head = _stretch(match, "comma" if match.start() else "start")
    is_plain = _han_length(text, head) <= _LONGEST and not _FUNCTION.search(text, head.start + 1, head.end)
    if link == "comma":
        # After a comma the cue speaks of the clause's subject, and not of the nearest noun.
        return [(head, link)] if is_plain or (head.edge == "quoted" and head.start == 1) else []
    if head.edge == "quoted" or (is_plain and head.edge == "start" and link == "adjacent"):
        return [(head, link)]
    return [(start, link) for start in _starts(text, head, text[alias.start : alias.end])]


def _starts(text: str, run: Stretch, alias: str) -> list[Stretch]:
    """The likeliest terms that end with a run of text, shortest first."""
    tagged = CHINESE.tagged(text[run.start : run.end])
    likely: list[Stretch] = []
    others: list[Stretch] = []
    start = run.end
    for i in range(len(tagged) - 1, -1, -1):
        word, tag = tagged[i]
        start -= len(word)
        if word in _NEVER_INSIDE or _han_length(text, run._replace(start=start)) > _LONGEST_NAME:
            break
        if run.end - start < 2 or not word[0].isalnum() or tag[0] in "cpuy" or text[start - 1 : start] in ("(", "（"):
            continue
        before, before_tag = tagged[i - 1] if i else ("", "")
        if _is_inside_name(text, start, run.end):
            continue
        is_name = CHINESE.is_proper(word) or word.isascii() or set(word[:2]) <= FOREIGN_SOUNDS
        after_name = CHINESE.is_proper(before) or (word[0] in FOREIGN_SOUNDS and before[-1:] in FOREIGN_SOUNDS)
        edge = "function" if before in _NEVER_INSIDE else _EDGES.get(before_tag[:1]) if before_tag != "vn" else None
        edge = run.edge if not i else edge or ("name" if after_name else "case" if is_name else "cut")
        is_likely = edge not in ("name", "cut") or word[0] == alias[0]
        (likely if is_likely else others).append(Stretch(start, run.end, edge))
    return sorted([*likely[-4:], *others[:3], *likely[:-4]][:_MOST_HEADS], reverse=True)


def _is_inside_name(text: str, start: int, end: int) -> bool:
    """Before a company's legal form, or in the middle of a foreign name."""
    if _LEGAL_FORM.match(text, start) or (start and text[start - 1] in _NAME_DOTS + "-"):
        return True
    is_foreign = any(dot in text[start:end] for dot in _NAME_DOTS)
    return is_foreign and start > 0 and {text[start - 1], text[start]} <= FOREIGN_SOUNDS


def _topic(passage: Passage, before: int) -> list[tuple[Stretch, str]]:
    """What a cue with no subject speaks of: the paragraph's headword, the heading above it, or its first subject."""
    texts = [simplify(text) for text in (passage.texts[0][:before], *passage.texts[1:])]
    back, opens = passage.paragraph, passage.opens_paragraph
    headword = _HEADWORD.match(texts[back])
    # 人名： and 書名： say what sort of thing the headword above them is.
    if headword and not headword["term"].endswith("名"):
        return [(Stretch(*headword.span("term"), "title", back), "topic")]
    subjects = []
    for i in dict.fromkeys([0, back]):
        subject = _SUBJECT.match(texts[i])
        if subject and len(subject["term"]) <= _LONGEST and not _FUNCTION.search(subject["term"]):
            subjects.append((Stretch(*subject.span("term"), "start", i), "chain"))
    for i in range(back + 1, len(texts)):
        if opens[i] and opens[i - 1] and re.fullmatch(_TERM, texts[i]):
            heading = Stretch(0, len(texts[i]), "title", i)
            return [(heading, "topic"), *(subject for subject in subjects if not subject[0].sentences_back)]
    return subjects
