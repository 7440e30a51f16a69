"""French."""

from synet.text.languages.base import words
from synet.text.languages.grammar import Cue, Grammar
from synet.text.languages.romance import Romance

_FUNCTION_WORDS = """
    a afin ainsi alors après au aucun aucune auquel aussi autre autres aux avait avant avec avez avoir beaucoup bien c'
    car ce ceci cela celle celles celui cependant certaines certains ces cet cette ceux chaque chez ci comme comment
    contre d' dans de depuis des devant doit doivent donc dont du dès déjà elle elles en encore entre est et etc eux
    fait grâce ici il ils j' jamais je jusqu' l' la laquelle le lequel les lesquelles lesquels leur leurs lors lorsqu'
    lorsque lui là mais moins même n' ne ni non nos notre nous on ont ou où par parce parfois parmi pas pendant peu peut
    peuvent plus plusieurs plutôt pour pouvez puis puisque qu' quand que quel quelle quelques qui s' sa sans se selon
    sera seront ses si soit son sont sous souvent sur tandis tel telle telles tels toujours tous tout toute toutes trop
    très un une vers via voici voir vos votre vous y à également étaient était été être
"""
_BY_NAME = r"sous le (?:nom|terme) d[e'’]"
_NAMED = rf"(?:(?:appel|(?:dé|sur)?nomm|désign)ée?s?(?: {_BY_NAME})?|dite?s?|connue?s? {_BY_NAME})"
_ALSO = r"(?:aussi|également|encore|autrement)"
_OFTEN = r"(?:souvent|parfois|couramment|communément|généralement|habituellement|simplement|familièrement|mieux)"
_CUES = (
    Cue("hereinafter", rf"ci-après(?: {_NAMED})?", "pause"),
    Cue("spelled", rf"(?:{_ALSO}|{_OFTEN}) (?:écrite?s?|orthographiée?s?)"),
    Cue("shortened", r"(?:l['’]|une? )?(?:abréviation|acronyme|sigle) (?:de|pour|d['’])|en abrégé"),
    Cue("shortened", rf"(?:(?:{_ALSO}|{_OFTEN}) )?abrégée?s?(?: en)?|abréviations?|sigles?|acronymes?", "pause"),
    Cue("equated", r"(?:un )?synonyme d[e'’]|un autre (?:nom|terme|mot) (?:pour|de)|synonymes?(?= ?:)"),
    Cue("also", rf"(?:ou )?(?:{_OFTEN} )?{_ALSO} (?:{_OFTEN} )?{_NAMED}|(?:appel|nomm)ée?s? {_ALSO}"),
    Cue("also", rf"connue?s? {_ALSO} (?:{_BY_NAME}|comme)|{_ALSO} connue?s? comme"),
    Cue("also", rf"(?:qu['’]|que l['’])on (?:appelle|nomme) {_ALSO}|alias", "pause"),
    Cue("often", rf"(?:ou )?(?:plus )?{_OFTEN} {_NAMED}|surnommée?s?|ou (?:plus |tout )?simplement"),
    Cue("formerly", rf"(?:anciennement|autrefois|auparavant|précédemment|aujourd['’]hui|désormais) {_NAMED}", "pause"),
    Cue("formerly", r"anciennement|autrefois|auparavant|aujourd['’]hui", "name"),
    Cue("formally", r"officiellement|de son vrai nom|nom scientifique|nom complet", "name"),
    Cue("translated", r"en (?:anglais|français|allemand|espagnol|italien|latin|grec)|de l['’]anglais", "pause"),
    Cue("called", _NAMED, "pause"),
    Cue("or", r"ou(?: encore)?"),
    Cue("bare-also", "aussi|également", "name"),
)
_GRAMMAR = Grammar(
    _CUES,
    triggers=(
        r"[Aa]ppel|[Nn]ommé|désigné|\bdite?s? |[Cc]onnu|[Aa]br[ée][gv]|[Aa]cronyme|[Ss]igle|[Ss]ynonyme|alias|ci-",
        r"[(,] ?(?:ou|aussi|également|en|de l|anciennement|autrefois|auparavant|aujourd|officiellement|de son|nom)\b",
        r"^(?:[^ ;]+ ){1,7}ou |» ou «|autre (?:nom|terme|mot)|orthographié|(?:aussi|parfois) écrit",
    ),
    definite=words("le la les l'"),
    indefinite=words("un une des"),
    pointers=words("ce cet cette ces son sa ses leur leurs votre vos"),
    pronouns=words("il elle ils elles"),
    prepositions=words("dans en sur sous avec par pour sans vers chez entre comme au aux via"),
    copulas=words("est sont était étaient sera être été peut peuvent désigne"),
    relatives=words("qui mais"),
    name_links=words("de du des d' la le l' à et en pour sur par"),
    loose_links=words("en"),
    connectives=words("plus"),
    fillers=words("aussi également simplement parfois souvent encore comme"),
    naming=words("appelé appelée nommé nommée dénommé dénommée dit dite ci-après abrégé voir signifie"),
    stand_ins=words(
        "abréviation sigle acronyme nom terme processus procédé méthode technique effet phénomène type forme système "
        "modèle principe zone période groupe fonction option commande outil"
    ),
)

FRENCH = Romance(
    "fr",
    "French",
    function_words=words(_FUNCTION_WORDS),
    ands=words("et"),
    ors=words("ou ni"),
    ofs=words("de du des d' à"),
    stemmer="french",
    respellings=((r"î(?=t)", "i"), (r"(?<=o)û(?=t)", "u"), ("œ", "oe")),
    grammar=_GRAMMAR,
    infinitive="(?:er|ir|re)$",
    participle="(?:ée?s?|ante?s?|[iu]s?|ue?s?|[ri]te?s?)$",
    adverb="[aeimuéî]ment$",
)
