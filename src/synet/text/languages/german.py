"""German."""

from synet.text.languages.base import Language, words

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

GERMAN = Language(
    "de",
    "German",
    function_words=words(_FUNCTION_WORDS),
    ands=words("und sowie"),
    ors=words("oder bzw beziehungsweise"),
    stemmer="german",
    respellings=((r"ph(?=ie|isch|ik|ot|on|ant)|(?<=gra)ph", "f"), (r"(?<=en)t(?=i[ae]l)", "z")),
)
