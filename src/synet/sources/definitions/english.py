"""English cues: "also known as", "formerly", an appositive "or", and their kin."""

import re
from collections.abc import Iterator

from synet.sources.definitions.boundaries import COPULAS, Sentence, is_adverb, read_alias, read_aliases, read_heads
from synet.sources.definitions.finds import Find, Stretch

_NAMED = r"(?:known(?: \w+ly)?(?: in \w+)? as|called|referred to(?: \w+ly)? as|termed|named|dubbed|styled|marketed as)"
_OFTEN = r"(?:commonly|often|sometimes|popularly|colloquially|better|best|widely|usually|generally|simply|informally"
_OFTEN += r"|locally|frequently|occasionally|variously|traditionally|affectionately|professionally|typically|normally)"
_FORMERLY = r"(?:formerly|previously|originally|historically|now|later|once|then|today|currently)"
_FORMALLY = r"(?:officially|formally|properly|technically|scientifically|in full)"
_ADVERBS = rf"(?:(?:also|more|most|less|still|{_OFTEN}|{_FORMERLY}|{_FORMALLY}) )*"
_CUES = {
    "spelled": rf"{_ADVERBS}(?:spelled|spelt|transliterated|(?:roman|anglic|latin|styl)i[sz]ed)(?: as)?"
    rf"|(?:also|{_OFTEN}) (?:written|rendered)(?: as)?|alternat\w+ (?:spelling|name)s?",
    "shortened": rf"{_ADVERBS}(?:abbreviated(?: as| to)?|shortened to)|abbr(?:ev)?\.|abbreviation|acronym"
    r"|short for|stands for|standing for|an? (?:abbreviation|acronym|initialism) (?:of|for)",
    "equated": r"(?:just |simply )?(?:an? |another )(?:\w+ )?(?:synonym|alias) (?:for|of)|syn\."
    r"|synonymous with(?= [^ ]+(?: [^ ]+)?[.,;)])"
    r"|(?:just |simply )?(?:another|an? (?:alternat\w+|older|old|common)) (?:name|term|word|spelling) (?:for|of)",
    "also": rf"{_ADVERBS}(?:also|otherwise|alternatively|alternately) {_ADVERBS}{_NAMED}|known also as"
    r"|a\.k\.a\.?|aka|AKA|alias",
    "often": rf"{_ADVERBS}{_OFTEN} {_NAMED}|nicknamed|colloquially|informally"
    rf"|{_ADVERBS}known (?:by|under) (?:the|his|her|its|their) (?:\w+ ){{0,2}}(?:\w*name|pseudonym|acronym|initials)s?",
    "formerly": rf"{_FORMERLY} {_NAMED}|formerly|previously|originally|now|renamed|modern(?:-day)?|present-day",
    "formally": rf"{_FORMALLY}(?: {_NAMED})?|born(?: as)?|(?:real|full|birth|scientific|pen|stage) name",
    "called": _NAMED,
    "or": "or",
    "bare-also": "also",
}
_CUE = re.compile(
    r"(?<![\w-])(?=[A-Za-z])(?!(?:the|of|and|to|is|was|for|by|with|that|from) )(?:"
    + "|".join(f"(?P<{family.replace('-', '_')}>{cue})" for family, cue in _CUES.items())
    + r"|(?<=[(;,] |.\()(?P<translated>[A-Z][a-z]+(?: [A-Z][a-z]+)?:))(?![\w-])"
)

TRIGGERS = (
    r"known[ ,]|called|referred to|termed|(?:nick|re|also |[,(] ?)named|dubbed|spel(?:led|t|ling)",
    r"abbr|acronym|initialism",
    r"short(?:ened)? (?:for|to)|stand(?:s|ing) for|synonym|alias|(?:name|term|word) for|a\.k\.a|[ (](?:aka|AKA) ",
    r"[,(;] ?(?:also|formerly|formally|previously|originally|now|modern|present-day|officially|born [^0-9]|styl|syn\.)",
    r"[,(;] ?(?:colloquially|informally|in full|transliterated|[a-z]+(?:i[sz]ed| name| written| rendered))",
    r"\([A-Z][A-Za-z ]+:|\(or |, or ",
    r"^[^;]+ or [^,;]+ (?:is|are|was|were) (?:an?|the|one) ",
    r"^[^,;()]+ \([^()]+\) (?:is|are|was|were) ",
)
"""Only the sentences that match one of these are read. Polars is far slower with one long expression."""

_LINKING = COPULAS | {"which", "who", "that", "and", "but", "became", "become", "or", "also"}
_NO_NAME = re.compile(r"\d|(?:an?|January|February|March|April|May|June|July|August|(?:Septem|Octo|Novem|Decem)ber)$")
_PRONOUNS = frozenset(["it", "they", "he", "she"])
_NEEDS_COMMA = frozenset(["called", "formerly", "formally", "translated", "bare-also"])


def find_english(sentence: Sentence, title: Stretch | None) -> Iterator[Find]:
    """The finds in one sentence. `title` is what an opening "It" would stand for."""
    earlier: list[Stretch] = []
    for match in _CUE.finditer(sentence.text):
        family = str(match.lastgroup).replace("_", "-")
        first, after = sentence.token_at(match.start()), sentence.token_at(match.end())
        link, end = _attach(sentence, first)
        if not _is_usable(sentence, match[0], family, link, end, after):
            continue
        if sentence[0].lower() in _PRONOUNS and end == 1:
            link, heads = "topic", [title] if title else []
        elif link == "chain":
            heads = earlier or _subject(sentence)
        else:
            heads = read_heads(sentence, end)
            # In "A, or B, also known as C" every name is A's.
            if earlier and link == "comma" and not COPULAS & set(sentence.words[:first]):
                link, heads = "chain", earlier
        aliases = list(read_aliases(sentence, after))
        if aliases and link != "in-bracket":
            earlier = [head for head in heads if head.edge == "start" or head.start <= 1]
        for place, alias in enumerate(aliases):
            yield from (Find(head, alias, match[0], family, link, place) for head in heads)
    yield from _bracketed(sentence)


def _attach(sentence: Sentence, cue: int) -> tuple[str, int]:
    """How a cue hangs on to its head, and the token at which that head ends."""
    end = cue
    while sentence[end - 1] in _LINKING or (sentence[end - 1].endswith("ly") and is_adverb(sentence[end - 1])):
        end -= 1
    between = sentence.words[end:cue]
    bracket = sentence.opening_bracket(end)
    if sentence[end - 1] == "(":
        return "bracket", sentence.before_brackets(end - 1)
    if bracket is not None and not sentence[end - 1][:1].isalnum():
        return "in-bracket", sentence.before_brackets(bracket)
    if "and" in between or "but" in between:
        return "chain", end
    if sentence[end - 1] in (",", "—", "–"):
        return "comma", sentence.before_brackets(end - 1)
    return "copula" if COPULAS.intersection(between) else "adjacent", sentence.before_brackets(end)


def _is_usable(sentence: Sentence, cue: str, family: str, link: str, end: int, after: int) -> bool:
    """Rule out the everyday uses of a cue's words."""
    set_off = link in ("bracket", "in-bracket", "comma")
    alias = read_alias(sentence, after)
    if alias is None:
        return False
    starts_with_name = not sentence.text[alias[0].start].islower() or alias[0].edge == "quoted"
    following = sentence[sentence.after_brackets(alias[1])]
    if family == "or":
        is_subject = any(head.edge == "start" or head.start <= 1 for head in read_heads(sentence, end))
        if link == "adjacent":
            return following in COPULAS and (is_subject or sentence[0] == "In")
        # After another comma, "or" closes a list of different things.
        in_list = link == "comma" and "," in sentence.words[max(0, end - 4) : end] and sentence[0] != "In"
        closed = following in (",", ")", ";", "or") or alias[0].edge == "quoted" or (following == "." and cue == "or")
        return (link == "bracket" or (link == "comma" and not in_list)) and closed
    if family in _NEEDS_COMMA and not cue.endswith((" as", "called")):
        in_place = set_off and (family not in ("translated", "bare-also") or link != "comma")
        named = starts_with_name or (family == "bare-also" and following in (",", ";", ")", "or"))
        return in_place and named and not _NO_NAME.match(sentence[after])
    if family in _NEEDS_COMMA or cue in (
        "alias",
        "acronym",
        "abbreviation",
        "abbreviated",
        "colloquially",
        "informally",
    ):
        return set_off or (link == "copula" and (family != "called" or "abbreviated" in cue))
    return True


def _subject(sentence: Sentence) -> list[Stretch]:
    """The term that a sentence opens with."""
    end = next((i for i, word in enumerate(sentence.words) if word in COPULAS or word in "(,"), 0)
    return [head for head in read_heads(sentence, end) if head.edge == "start" or head.start <= 1]


def _bracketed(sentence: Sentence) -> Iterator[Find]:
    """A definition's subject and the name in brackets after it: "The cougar (Puma concolor) is a ..."."""
    if "(" not in sentence.words[:10]:
        return
    bracket = sentence.words.index("(")
    alias = read_alias(sentence, bracket + 1)
    if not alias or sentence[alias[1]] != ")" or sentence[alias[1] + 1] not in COPULAS:
        return
    if not _CUE.search(sentence.text, sentence.starts[bracket], alias[0].end):
        for head in read_heads(sentence, bracket):
            if head.edge == "start" or head.start <= 1:
                yield Find(head, alias[0], "brackets", "bracketed", "bracket")
