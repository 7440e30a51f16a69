"""French."""

from synet.text.languages.base import Language, words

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

FRENCH = Language(
    "fr",
    "French",
    function_words=words(_FUNCTION_WORDS),
    ands=words("et"),
    ors=words("ou ni"),
    ofs=words("de du des d' à"),
    stemmer="french",
    respellings=((r"î(?=t)", "i"), (r"(?<=o)û(?=t)", "u"), ("œ", "oe")),
)
