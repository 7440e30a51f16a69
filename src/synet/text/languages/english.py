"""English. Its parts of speech are from LemmInflect's lexicon."""

import re
from functools import lru_cache

from synet.text.languages.base import Language, words
from synet.text.languages.grammar import Cue, Grammar
from synet.text.speech import (
    ADJECTIVE,
    ADVERB,
    COMPARED,
    GERUND,
    NAME,
    NOUN,
    PAST,
    PLURAL,
    THIRD_PERSON,
    UNKNOWN,
    VERB,
)
from synet.text.words import without_accents

_UNIVERSAL = {"NOUN": NOUN, "VERB": VERB, "AUX": VERB, "ADJ": ADJECTIVE, "ADV": ADVERB}
_FUNCTION_WORDS = """
    a about above according across after against all almost along already also although always am among an and another
    any are around as at be because been before behind being below between beyond both but by can cannot could despite
    did do does during each either etc even ever every few for from had has have having he hence her here hers herself
    him himself his how however i if in including inside instead into is it its itself just less many may me might more
    most much must my near neither never no nor not now of off often on once only onto or other others otherwise our out
    outside over per perhaps rather same several shall she should simply since so some sometimes still such than that
    the their them themselves then there therefore these they this those though through throughout thus to too toward
    towards under unless unlike until up upon us usually very versus via was we were what when where whereas whether
    which while who whom whose why will with within without would yet you your
"""
_RESPELLINGS = (
    (r"(?<=\w{3})our", "or"),
    (r"(?<=\w{3}[iy])z(?=e|ing|ation|able)", "s"),
    (r"(?<=\w[tbg])re(?=s?\b)", "er"),
    (r"(?<=\w{2})ence(?=s?\b)", "ense"),
    (r"(?<=\w{3})ogue(?=s?\b)", "og"),
    (r"(?<=\w{2}[aeio])ll(?=ed\b|ing|ers?\b|ors?\b|ous|ery|ment|ful|s?\b)", "l"),
    # Only in Greek and Latin stems: a poet is no pet.
    (r"(?<=[hp])ae(?=m|d[aeio]|tog)|(?<=\w{2})ae(?=mi[ac]|o[a-z]|val|an|um|c[ao])|ae(?=sth|tiol|ons?\b)", "e"),
    (r"(?<=\b[cf])ae(?=c[aeu]|s[ai])|(?<=chim)ae|\boe(?=dem|s[ot]|no|cu)|(?<=rrh|ypn|apn|spn)oe", "e"),
    (r"(?<=\bf)oe(?=t)|(?<=\bc)oe(?=l)|(?<=am)oe(?=b)|(?<=hom)oe(?=o)", "e"),
    (r"(?<=sul)ph", "f"),
    (r"(?<=gram)me", ""),
    (r"(?<=dg)e(?=ment)", ""),
)


_PLACE = r"(?: (?:in|until|since|before|after|to|by|among|outside|from) (?:the )?[\w.-]+(?: [\w.-]+){0,2}?)?"
_NAMED = rf"(?:known(?: \w+ly)?{_PLACE} as|called|referred to(?: \w+ly)?{_PLACE} as|marketed as|sold as)"
_ALSO_NAMED = rf"(?:{_NAMED}|termed|named|dubbed|styled)"
_OFTEN = r"(?:commonly|often|sometimes|popularly|colloquially|better|best|widely|usually|generally|simply|informally"
_OFTEN += r"|locally|frequently|occasionally|variously|traditionally|affectionately|professionally|typically|normally)"
_FORMERLY = r"(?:formerly|previously|originally|historically|now|later|once|then|today|currently)"
_FORMALLY = r"(?:officially|formally|properly|technically|scientifically|in full)"
_ADVERBS = rf"(?:(?:also|more|most|less|still|{_OFTEN}|{_FORMERLY}|{_FORMALLY}) )*"
_NO_LANGUAGE = "(?!Note|Source|Example|Default|Warning|Hint|Tip|See|Photo|Image|Model|Size|Colou?r)"
_CUES = (
    Cue("hereinafter", r"(?:here(?:in)?after|herein|henceforth),?(?: called| referred to as| known as)?"),
    Cue("hereinafter", r"(?<=\()(?:the|this|an?)(?= [\"“])"),
    Cue("spelled", rf"{_ADVERBS}(?:spelled|spelt|transliterated|(?:roman|anglic|latin|styl)i[sz]ed)(?: as)?"),
    Cue("spelled", rf"(?:also|{_OFTEN}) (?:written|rendered)(?: as)?|alternat\w+ (?:spelling|name|term|form)s?"),
    Cue("shortened", rf"{_ADVERBS}(?:abbreviated (?:as|to)|shortened to)|abbr(?:ev)?\.|short for|stand(?:s|ing) for"),
    Cue("shortened", r"an? (?:abbreviation|acronym|initialism) (?:of|for)|with (?:the )?(?:chemical )?symbol"),
    Cue("shortened", rf"{_ADVERBS}abbreviated|abbreviations?|acronyms?|short (?:form|name|term)s?|symbol", "pause"),
    Cue("equated", r"(?:an? |another )?(?:\w+ )?synonym (?:for|of)|an alias (?:for|of)|syn\."),
    Cue("equated", r"synonymous with(?= [^ ]+(?: [^ ]+)?[.,;)])"),
    Cue("equated", r"(?:synonyms?|alias(?:es)?|known as|called|(?:other|alt|full) (?:name|term|form)s?|abbr)(?=:)"),
    Cue("equated", r"(?:another|an? (?:alternat\w+|older|old|common)) (?:name|term|word|spelling) (?:for|of)"),
    Cue("also", rf"{_ADVERBS}(?:also|otherwise|alternatively|alternately) {_ADVERBS}{_ALSO_NAMED}|known also as"),
    Cue("also", r"a\.k\.a\.?|aka|a/k/a|d/b/a|doing business as|trading as"),
    Cue("also", "alias", "pause"),
    Cue("often", rf"{_ADVERBS}{_OFTEN} {_ALSO_NAMED}|nicknamed"),
    Cue("often", rf"{_ADVERBS}known (?:by|under) (?:\w+ ){{1,3}}(?:\w*name|pseudonym|acronym|initial|abbreviation)s?"),
    Cue("often", "colloquially|informally|nickname", "pause"),
    Cue("formerly", rf"{_FORMERLY} {_ALSO_NAMED}|renamed(?: as| to)?|changed (?:its|their|his|her) name to", "pause"),
    Cue("formerly", r"formerly|previously|originally|historically|now|today|later|modern(?:-day)?|present-day", "name"),
    Cue("formally", rf"{_FORMALLY} {_ALSO_NAMED}|born as", "pause"),
    Cue("formally", rf"{_FORMALLY}|born|(?:real|full|birth|scientific|pen|stage|brand|trade|common) names?", "name"),
    Cue("called", _NAMED, "pause"),
    Cue("called", "termed|named|dubbed|styled", "name"),
    Cue("or", "or"),
    Cue("bare-also", "also", "name"),
    Cue("translated", rf"(?<=[(;,] |.\(){_NO_LANGUAGE}[A-Z][a-z]+(?: [A-Z][a-z]+)?:", "name"),
)
_GRAMMAR = Grammar(
    _CUES,
    triggers=(
        r"[Kk]nown[ ,]|[Cc]alled|[Rr]eferred to|termed|(?:ick|re|also |[,(] ?)named|dubbed|[Ss]pel(?:led|t|ling)",
        r"[Aa]bbr|[Aa]cronym|initialism|symbol|here(?:in|after)|henceforth|\((?:the|this|an?) [\"“]",
        r"[Ss]hort(?:ened)? (?:for|to|name)|[Ss]tand(?:s|ing) for|[Ss]ynonym|[Aa]lias|(?:name|term|word) (?:for|to)",
        r"a\.k\.a|\b(?:aka|AKA)\b|[ad]/[kb]/a|(?:business|trading|sold|marketed) as|(?:[Nn]ame|[Tt]erm|[Ff]orm)s?:",
        r"[,(;] ?(?:also|formerly|formally|previously|originally|now|modern|present-day|officially|born [^0-9]|styl)",
        r"[,(;] ?(?:colloquially|informally|in full|transliterated|syn\.|[a-z]+(?:i[sz]ed| name| written| rendered))",
        r"\([A-Z][A-Za-z ]+:|\(or |, or |[\"”] or [\"“]|\((?:later|today|historically|nickname)",
        r"^(?:[^ ;]+ ){1,9}or [^,;]+ (?:is|are|was|were) |^(?:[^ ;]+ ){1,5}or (?:[^ ;]+ ){0,3}[^ ;]+(?:,| \()",
    ),
    definite=words("the"),
    indefinite=words("a an"),
    pointers=words("this these that those such its their his her"),
    pronouns=words("it they he she"),
    prepositions=words("in on at by for from with to as into including between through like"),
    copulas=words("is are was were be been being has have had can may will"),
    relatives=words("which who that but became become also just"),
    buts=words("but"),
    name_links=words("of the for and on in to at upon no a"),
    loose_links=words("in to a"),
    connectives=words("plus minus vs using"),
    fillers=words("simply just as also sometimes often even more less either then written"),
    naming=words(
        "known called named nicknamed referred abbreviated spelled romanized pronounced meaning born died see similar "
        "vice hereinafter hereafter herein henceforth short stands termed aka abbr designated denoted"
    ),
    no_names=words("a an january february march april may june july august september october november december"),
    also_nouns=words("can will"),
    stand_ins=words(
        "abbreviation acronym initialism initials name nickname term process method technique approach procedure "
        "effect phenomenon type kind form style system model theory principle concept condition feature area region "
        "period event group practice property product item unit device species plant animal tree bird fish drug "
        "disease disorder compound substance material structure language dish game tool law rule value function"
    ),
)


class English(Language):
    def singular(self, term: str) -> str | None:
        rest, _, last = term.rpartition(" ")
        if re.fullmatch(r"\w*[A-Z]\w*[A-Z\d]s", last):
            return term[:-1]
        base = _singular_noun(last.lower())
        is_fixed = last.endswith("ics") or re.search(r" of |^(?:two|three|four|five|six|seven|eight|nine|ten) ", term)
        if not base or is_fixed or not (rest or last.islower()):
            return None
        return f"{rest} {last[0]}{base[1:]}".lstrip()

    def ends_term(self, before: str, word: str, following: str) -> bool:
        """A verb or adverb ends a term, unless it describes a noun that follows."""
        if self.is_adverb(word) or word in ("due", "based", "depending", "according"):
            return True
        # The lexicon lacks some nouns that are verbs too. As a verb, that form follows a plural, "to" or a modal.
        if _look_up(word) == VERB:
            return before.endswith("s") or before in ("to", "and", "we", "you", "they", *self.grammar.copulas)
        if word.endswith("ing") or not (self.is_verb(word) or word.endswith("ed")):
            return False
        return not (word.endswith(("ed", "en")) and following.islower())

    def parts_of_speech(self, term: str) -> int:
        return _look_up(term)

    def roles(self, term: str) -> int:
        """A phrase plays those of its last word. A participle also serves as an adjective, and a gerund as a noun."""
        if term[:1].isupper():
            bits = _look_up(term.lower())
            return NAME if bits == UNKNOWN else bits | NAME
        bits = _look_up(term.replace("_", " ").rpartition(" ")[2])
        return bits | (ADJECTIVE if bits & (PAST | GERUND) else 0) | (NOUN if bits & GERUND else 0)

    def respelling_key(self, term: str) -> str:
        """Accents are a matter of taste."""
        return super().respelling_key(without_accents(term))


@lru_cache(maxsize=1 << 18)
def _look_up(term: str) -> int:
    from lemminflect import getAllLemmas

    word, bits = term.lower(), 0
    for tag, lemmas in getAllLemmas(word).items():
        for lemma in lemmas:
            bits |= _UNIVERSAL.get(tag, 0) if lemma == word else _inflection(word, _UNIVERSAL.get(tag, 0))
    return (bits | NOUN if term[:1].isupper() else bits) if bits else UNKNOWN


@lru_cache(maxsize=1 << 16)
def _singular_noun(word: str) -> str | None:
    """By the lexicon or, for a word that it lacks, by a regular ending that the larger dictionary bears out."""
    from lemminflect import getAllLemmas

    if lemmas := getAllLemmas(word):
        base: str = lemmas.get("NOUN", [word])[0]
        return base if base != word and base[0] == word[0] else None
    base = ENGLISH.lemma(word)
    return base if word in (f"{base}s", f"{base}es", f"{base[:-1]}ies") else None


def _inflection(word: str, part: int) -> int:
    if part == VERB:
        return GERUND if word.endswith("ing") else THIRD_PERSON if word.endswith("s") else PAST
    return PLURAL if part == NOUN else COMPARED


ENGLISH = English(
    "en",
    "English",
    function_words=words(_FUNCTION_WORDS),
    ands=words("and"),
    ors=words("or nor"),
    ofs=words("of"),
    stemmer="english",
    encoder="Xenova/all-MiniLM-L6-v2",
    respellings=_RESPELLINGS,
    grammar=_GRAMMAR,
)
