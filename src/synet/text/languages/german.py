"""German."""

import re
from functools import lru_cache

from synet.text.languages.base import Language, words
from synet.text.languages.grammar import Cue, Grammar
from synet.text.speech import ADJECTIVE, ADVERB, NOUN, UNKNOWN, VERB

_FUNCTION_WORDS = """
    ab aber alle allem allen aller allerdings alles als also am an andere anderem anderen anderer anderes ans auch auf
    aufgrund aus außer außerdem außerhalb bei beide beiden beim bereits beziehungsweise bis bzw da dabei dadurch dafür
    daher damals damit danach dann daran darauf darin darunter das dass daß davon dazu dem den denen denn der deren des
    deshalb dessen die dies diese diesem diesen dieser dieses doch dort du durch eher ein eine einem einen einer eines
    einige einigen entlang er erst es etc etwa etwas fast für gegen gegenüber gibt gilt habe haben hat hatte hatten
    heute hier hinter ich ihm ihn ihnen ihr ihre ihrem ihren ihrer ihres im immer in innerhalb ins ist je jede jedem
    jeden jeder jedes jedoch jene jeweils kann kein keine keinen können konnte konnten laut man manchmal mehr mehrere
    meist mit mittels muss müssen nach nachdem nahe neben nicht noch nun nur ob oder oft ohne per schon sehr sei sein
    seine seinem seinen seiner seines seit selbst sich sie sind so sogar solche soll sollen sollte sondern sowie sowohl
    statt teils trotz um und uns unter unweit usw viele vom von vor war waren was wegen weil weitere welche welchem
    welchen welcher welches wenn wer werden wie wieder wir wird wo wobei worden wurde wurden während zu zudem zum zur
    zusammen zwar zwischen über
"""
_OFTEN = (
    r"(?:oft|häufig|meist(?:ens)?|manchmal|gelegentlich|selten(?:er)?|teilweise|mitunter|allgemein|umgangssprachlich"
    r"|ugs\.|volkstümlich|im Volksmund|landläufig|regional|fachsprachlich|vereinfacht|besser|gemeinhin|scherzhaft)"
)
_CLOSED = r"(?= ?[^;()]{2,90}? (?:genannt|bezeichnet|bekannt|geschrieben)\b)"
_LANGUAGES = (
    r"(?:engl|lat|franz|frz|griech|gr|dt|ital|span|russ|poln|jap|chin|arab|hebr|niederl|schwed|port|tschech|ung|türk)\."
    r"|(?:alt|neu|nieder|ober)?(?:deutsch|(?:engl|latein|französ|griech|italien|span|russ|poln|japan|chines|arab|hebrä"
    r"|niederländ|schwed|dän|norweg|finn|portugies|tschech|slowak|slowen|ungar|türk|rumän|kroat|serb|sorb|ir|walis"
    r"|katalan|bask|litau|lett|estn|ukrain|alban|fries|isländ|rätoroman|ladin)isch)"
)
_CUES = (
    Cue("hereinafter", r"(?:im Folgenden|nachfolgend|nachstehend|im Weiteren)(?: auch| kurz| als)*", "pause"),
    Cue("spelled", r"(?:andere|alternative|ältere|weitere|auch in der) Schreibweisen?|Eigenschreibweise"),
    Cue("shortened", r"(?:die |eine )?(?:Abkürzung|Kurzform|Akronym) (?:für|von)|Abk\.(?: für)?|kurz für"),
    Cue("shortened", r"(?:(?:auch|oder|meist|oft) )?abgekürzt(?: als| mit| zu)?|(?:auch|oder) kurz|steht für", "pause"),
    Cue("shortened", r"kurz|[Aa]bkürzung(?:en)?|Kurzform|Kurzbezeichnung|Kurzname|Kurzzeichen|Kürzel|Akronym", "name"),
    Cue("equated", r"(?:ein )?Synonym (?:für|von|zu)|eine andere Bezeichnung für|ein anderer? (?:Name|Wort) für"),
    Cue("equated", r"Synonyme?|Syn\.|synonym|(?:andere|weitere) (?:Namen|Bezeichnungen)", "pause"),
    Cue("also", rf"(?:{_OFTEN} |oder )*auch(?: {_OFTEN})*(?: als)?{_CLOSED}"),
    Cue("also", r"(?:auch|besser) bekannt (?:als|unter dem Namen)|bekannt auch als|auch genannt|auch bezeichnet als"),
    Cue("also", r"alias|Künstlername|Pseudonym|Spitzname", "name"),
    Cue("often", rf"{_OFTEN}(?: nur| kurz| einfach)*(?: als)?{_CLOSED}"),
    Cue("often", rf"{_OFTEN}(?: auch)?(?: nur| kurz| einfach)*", "name"),
    Cue("formerly", r"(?:früher|heute|ehemals|vormals|ursprünglich|veraltet|ehem\.|damals|später)(?: auch)?", "name"),
    Cue("formerly", r"(?:bis|seit|ab) \d{4}", "name"),
    Cue("formally", r"eigentlich|eigtl\.|offiziell|amtlich|bürgerlich(?:er Name)?|vollständig(?:er Name)?", "name"),
    Cue("formally", r"geboren als|gebürtig|wissenschaftlich(?:er Name)?|mit vollem Namen|voller Name", "name"),
    Cue("called", r"bekannt als|bekannt unter dem Namen|genannt", "pause"),
    Cue("translated", rf"(?:(?:zu|auf|von) )?(?:{_LANGUAGES})(?: auch)?", "name"),
    Cue("bare-also", r"(?:oder )?auch", "name"),
    Cue("or", r"oder|bzw\."),
)
_GRAMMAR = Grammar(
    _CUES,
    triggers=(
        r"genannt|bezeichnet|bekannt (?:als|unter|auch)|[Ss]yn(?:onym|\.)|[Aa]bk|abgekürzt|Schreibweise|steht für",
        r"[(,;–] ?(?:[a-zäöü]+[.:]? |[A-Z]\w*(?:name|nyme?|form|ung|zel|chen)\b)[^a-zäöü]",
        r"[(;] ?[a-zäöü]|, (?:auch|kurz)",
        r"^(?:[^ ;]+ ){1,6}(?:oder|bzw\.) |[\"“] oder [\"„]|Folgenden|andere[rs]? (?:Name|Bezeichnung|Wort)",
    ),
    definite=words("der die das des dem den"),
    indefinite=words("ein eine einer eines einem einen"),
    pointers=words("dieser diese dieses diesem diesen solche sein seine seiner seinem seinen ihr ihre ihrer ihren"),
    pronouns=words("er sie es"),
    prepositions=words("in im an am auf aus bei beim für mit nach von vom zu zum zur als durch über unter"),
    copulas=words("ist sind war waren wird werden wurde wurden bezeichnet bezeichnen heißt"),
    relatives=words("der die das welcher welche welches aber"),
    name_links=words("der des von vom für und zu zur zum am an im in"),
    loose_links=words("in im"),
    connectives=words("plus sogenannte sogenannten sogenannter genannte genannten"),
    fillers=words("auch als kurz nur einfach etwa oft meist für bzw"),
    naming=words("genannt bezeichnet bekannt geschrieben kurz abgekürzt abk abkürzung nachfolgend folgenden siehe"),
    closers=words("genannt bezeichnet bekannt geschrieben"),
    no_names=words("ein eine januar februar märz april mai juni juli august september oktober november dezember teil"),
    stand_ins=words(
        "abkürzung name namen bezeichnung begriff verfahren methode technik vorgang prozess effekt phänomen typ art "
        "form system modell prinzip gebiet bereich zeit gruppe gerät"
    ),
)
_ADJECTIVE_ENDING = re.compile(r"e[mnrs]?$")
_PARTICIPLE = re.compile(r"(?:\w*ge\w+(?:t|en)|\w+end|\w+iert|(?:ver|be|er|ent|zer)\w+t)e[mnrs]?")
_SHORTEST_PART = 4


class German(Language):
    def compound_parts(self, word: str) -> list[str]:
        return list(_split(word))

    def citation_form(self, term: str, before: str, title: str) -> str:
        """The title if it is that, and otherwise the form that follows a definite article in the nominative."""
        parts = term.split(" ")
        noun = next((i for i, word in enumerate(parts[:-1]) if not _is_adjective(word)), len(parts) - 1)
        adjectives = [word[:-1] if word.endswith("en") else word for word in parts[:noun]]
        base = self.lemma(parts[noun].rpartition("-")[2])
        if before in ("des", "eines") and (ending := re.search(rf"(?i){re.escape(base)}(e?s)$", parts[noun])):
            parts[noun] = parts[noun][: ending.start(1)]
        form = " ".join([*adjectives, *parts[noun:]])
        return title if noun and re.sub(r"e[rs]? ", "e ", title).lower() == form.lower() else form

    def parts_of_speech(self, term: str) -> int:
        return _look_up(term)

    def ends_term(self, before: str, word: str, following: str) -> bool:
        """Only an adjective before its noun is part of a term, or a foreign word."""
        bits = _look_up(word)
        return bits != UNKNOWN and not (bits & ADJECTIVE and following)


def _is_adjective(word: str) -> bool:
    return _look_up(word.lower()) == ADJECTIVE or word.endswith(("ischen", "ische", "lichen", "liche"))


@lru_cache(maxsize=1 << 18)
def _look_up(word: str) -> int:
    import simplemma

    if not GERMAN.is_word(word):
        return UNKNOWN
    base = simplemma.lemmatize(word, lang="de")
    if word[0].isupper() or base[0].isupper():
        return NOUN if word[0].isupper() else UNKNOWN
    if base.endswith(("en", "ln", "rn")) and not (word.startswith(base) and word != base):
        return ADJECTIVE if _PARTICIPLE.fullmatch(word) else VERB
    return ADJECTIVE if word != base and _ADJECTIVE_ENDING.search(word) else ADVERB


@lru_cache(maxsize=1 << 16)
def _split(word: str) -> tuple[str, ...]:
    """Before the longest noun that ends the word and leaves a word, with or without a linking s or n."""
    for cut in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1):
        front, back = word[:cut], word[cut:]
        if GERMAN.is_word(back.capitalize()) and any(map(GERMAN.is_word, (front, front.rstrip("sn"), f"{front}e"))):
            return (*_split(front), *_split(back))
    return (word,)


GERMAN = German(
    "de",
    "German",
    function_words=words(_FUNCTION_WORDS),
    ands=words("und sowie"),
    ors=words("oder bzw beziehungsweise"),
    stemmer="german",
    respellings=((r"ph(?=ie|isch|ik|ot|on|ant)|(?<=gra)ph", "f"), (r"(?<=en)t(?=i[ae]l)", "z")),
    capitalises_nouns=True,
    grammar=_GRAMMAR,
)
