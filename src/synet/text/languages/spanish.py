"""Spanish."""

from synet.text.languages.base import Language, words

_FUNCTION_WORDS = """
    a además al algo alguna algunas algunos algún ambos ante antes aquel aquella aquí así aunque aún bajo bien cada casi
    como con contra cual cuales cualquier cuando cuya cuyo cómo de debe deben del dentro desde después donde durante e
    el ella ellas ello ellos en entonces entre era eran es esa esas ese eso esos esta estas este esto estos está están
    etc fue fueron ha hacia han hasta hay incluso la las le les lo los luego mediante menos mi mientras misma mismo
    mucho muchos muy más ni ningún no nos nuestra nuestro o otra otras otro otros para pero por porque puede pueden pues
    que quien qué se sea según ser será si sido siempre sin sino sobre solo son su sus sí sólo tal también tan tanto
    tiene tienen toda todas todo todos tras tu u un una unas uno unos usted varias varios vea y ya él
"""

SPANISH = Language(
    "es",
    "Spanish",
    function_words=words(_FUNCTION_WORDS),
    ands=words("y e"),
    ors=words("o u ni"),
    ofs=words("de del"),
    stemmer="spanish",
    respellings=((r"\bps(?=[ie])", "s"), (r"(?<=[ou])bs(?=[ct])", "s"), (r"\btrans(?=[^aeiou])", "tras")),
)
