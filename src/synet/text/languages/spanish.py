"""Spanish."""

from synet.text.languages.base import words
from synet.text.languages.grammar import Cue, Grammar
from synet.text.languages.romance import Romance

_FUNCTION_WORDS = """
    a además al algo alguna algunas algunos algún ambos ante antes aquel aquella aquí así aunque aún bajo bien cada casi
    como con contra cual cuales cualquier cuando cuya cuyo cómo de debe deben del dentro desde después donde durante e
    el ella ellas ello ellos en entonces entre era eran es esa esas ese eso esos esta estas este esto estos está están
    etc fue fueron ha hacia han hasta hay incluso la las le les lo los luego mediante menos mi mientras misma mismo
    mucho muchos muy más ni ningún no nos nuestra nuestro o otra otras otro otros para pero por porque puede pueden pues
    que quien qué se sea según ser será si sido siempre sin sino sobre solo son su sus sí sólo tal también tan tanto
    tiene tienen toda todas todo todos tras tu u un una unas uno unos usted varias varios vea y ya él
"""
_NAMED = r"(?:(?:llam|denomin|apod)ad[oa]s?|conocid[oa]s? (?:como|por|con el nombre de))"
_IS_NAMED = r"se (?:l[eoa]s? )?(?:llaman?|denominan?|conocen? como)"
_OFTEN = r"(?:a menudo|a veces|(?:común|general|habitual|normal|frecuente|popular|coloquial|simple)mente|mejor|más)"
_CUES = (
    Cue("hereinafter", r"(?:de aquí |de ahora )?en (?:adelante|lo sucesivo),?", "pause"),
    Cue("spelled", rf"(?:también|{_OFTEN}) escrit[oa]s?(?: como)?"),
    Cue("shortened", r"(?:(?:la|las|una?|el) )?(?:abreviatura|acrónimo|siglas?) (?:en inglés )?(?:de|para)"),
    Cue("shortened", rf"(?:(?:también|{_OFTEN}) )?abreviad[oa]s?(?: como)?|abreviaturas?|siglas?|acrónimo", "pause"),
    Cue("equated", r"(?:un )?sinónimo de|otro (?:nombre|término) (?:para|de)|sinónimos?(?= ?:)"),
    Cue("also", rf"(?:o )?(?:{_OFTEN} )?también (?:son |es )?(?:{_OFTEN} )?(?:{_NAMED}|{_IS_NAMED})"),
    Cue("also", r"(?:(?:llam|denomin)ad[oa]s?|se (?:llaman?|denominan?)) también|conoc(?:id[oa]s?|en?) también como"),
    Cue("also", "alias", "pause"),
    Cue("often", rf"(?:o )?(?:más )?{_OFTEN} (?:{_NAMED}|{_IS_NAMED})|apodad[oa]s?|o simplemente"),
    Cue("often", rf"(?:llam|denomin)ad[oa]s? {_OFTEN}|conocid[oa]s? {_OFTEN} como"),
    Cue("formerly", rf"(?:anteriormente|antes|antiguamente|previamente|ahora|hoy|actualmente) {_NAMED}", "pause"),
    Cue("formerly", r"anteriormente|antes|antiguamente|ahora|hoy|actualmente", "name"),
    Cue("formally", r"oficialmente|nombre (?:científico|completo|real)", "name"),
    Cue("translated", r"(?:en|del) (?:inglés|español|castellano|francés|alemán|italiano|latín|griego),?", "pause"),
    Cue("called", _NAMED, "pause"),
    Cue("or", r"o(?: bien)?|u"),
    Cue("bare-also", "también", "name"),
)
_GRAMMAR = Grammar(
    _CUES,
    triggers=(
        r"[Ll]lama|[Dd]enomina|apodad|[Cc]onoc[ie]|[Aa]brevia|[Aa]crónimo|[Ss]igla|[Ss]inónimo|alias",
        r"[(,] ?(?:o|u|también|en|del|anteriormente|antes|antiguamente|ahora|hoy|actualmente|oficialmente|nombre)\b",
        r"^(?:[^ ;]+ ){1,7}[ou] |» o «|otro (?:nombre|término)|(?:también|veces) escrit|adelante|sucesivo",
    ),
    definite=words("el la los las"),
    indefinite=words("un una unos unas"),
    pointers=words("este esta estos estas ese esa esos esas su sus"),
    pronouns=words("él ella ellos ellas"),
    prepositions=words("en a al con por para sin sobre entre desde hasta como mediante"),
    copulas=words("es son era eran fue fueron será ser sido está están puede pueden"),
    relatives=words("que pero se"),
    name_links=words("de del la las los el y en para por a"),
    loose_links=words("en a"),
    connectives=words("más"),
    fillers=words("también simplemente como"),
    naming=words(
        "llamado llamada denominado denominada conocido conocida adelante abreviado vea véase consulte siglas"
    ),
    stand_ins=words(
        "abreviatura sigla acrónimo nombre término proceso método técnica efecto fenómeno tipo forma sistema modelo "
        "principio zona periodo grupo función opción orden herramienta"
    ),
)

SPANISH = Romance(
    "es",
    "Spanish",
    function_words=words(_FUNCTION_WORDS),
    ands=words("y e"),
    ors=words("o u ni"),
    ofs=words("de del"),
    stemmer="spanish",
    respellings=((r"\bps(?=[ie])", "s"), (r"(?<=[ou])bs(?=[ct])", "s"), (r"\btrans(?=[^aeiou])", "tras")),
    grammar=_GRAMMAR,
    infinitive="(?:ar|er|ir)$",
    participle="(?:[ai]d[oa]s?|(?:[sr]t|ch)[oa]s?|nte?s?)$",
    adverb="mente$",
)
