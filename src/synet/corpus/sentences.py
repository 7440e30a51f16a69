"""Where the sentences of a paragraph end.

A full stop ends one if a space follows, and then no small letter. After an initial or an abbreviation it does so only
before a word that usually opens sentences. No sentence ends inside brackets or quotes that close nearby, since those
often hold a term's other names.
"""

import numpy as np
from numpy.typing import NDArray

from synet.core.simd import inlined, kernel
from synet.corpus.characters import (
    CLOSER,
    DIGIT,
    END,
    LETTER,
    LOWER,
    OPENER,
    QUOTE,
    SPACE,
    STOP,
    UPPER,
    WIDE_STOP,
    Classes,
    Codes,
)

_LONGEST_ASIDE = 400
_LEADING, _ABBREVIATION, _BEFORE_NUMBER, _OPENING = 1, 2, 4, 8
_WORDS = {
    # These lead to a name or an example, and so end no sentence.
    _LEADING: """
        Mr Mrs Ms Messrs Mme Mlle Prof Pres Gov Sen Rep Hon Rev Revd Fr Msgr Gen Adm Brig Col Maj Capt Cpt Lt Lieut
        Cmdr Cdr Sgt Cpl Pvt Supt Insp Sra vs Vs cf Cf viz e.g E.g i.e I.e eg ie a.k.a aka abbr Abbr abbrev lit Lit syn
        approx Approx incl esp trans transl pron fl ca bzw z.B vgl
    """,
    _ABBREVIATION: """
        Dr Drs St Ste Sts Mt Ft Pt Jr Sr Esq Inc Ltd Co Corp Bros Cie Pty Dept Univ Assn Assoc Inst Ave Blvd Rd Hwy
        Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec Calif Fla Mass Conn Penn Wm Chas Geo Thos Jas Ph Ph.D
        B.Sc M.Sc D.Sc Ed Eds ed eds al etc sp spp ssp subsp var cv pl sing est govt dept Lat Gr Skt Ger Eng Natl Intl
        Soc Proc Acad Sci Phys Chem Biol Mag Am Int Op
    """,
    _BEFORE_NUMBER: """
        No no Nos nos Nr nr Vol vol Vols vols pp Fig fig Figs figs Eq eq Ch ch Chap chap Sec sec Sect Art art para Para
        op col Rs pop Pop Ref ref Ver ver Ex Ep Ps Stat Tel tel ext max min Max Min
    """,
    _OPENING: """
        The This That These Those There It Its He His She Her They Their We Our You Your In On At As By For From With
        After Before During Since Although However But When While If An Some Many Most Other Both Each Such Because
        Despite Also Thus Then Today
    """,
}


def _table() -> NDArray[np.int64]:
    """Each word's bytes as one number, in order, over its kinds."""
    kinds: dict[int, int] = {}
    for kind, words in _WORDS.items():
        for key in map(int.from_bytes, words.encode().split()):
            kinds[key] = kinds.get(key, 0) | kind
    return np.array(sorted(kinds.items()), np.int64).T.copy()


_KEYS, _KINDS = _table()


def find_sentence_ends(codes: Codes, classes: Classes) -> NDArray[np.int64]:
    """The places just after those sentences that do not end their line."""
    return _find_ends(codes, classes, np.flatnonzero(classes <= QUOTE))


@kernel
def _find_ends(codes: Codes, classes: Classes, marks: NDArray[np.int64]) -> NDArray[np.int64]:
    ends, opened = np.empty(len(marks), np.int64), np.empty(len(marks), np.int64)
    count = depth = passed = 0
    for i in marks:
        kind = classes[i]
        if kind == END:
            depth = 0
        elif kind <= WIDE_STOP:
            if i >= passed:
                passed = _after_closers(codes, classes, i)
                if classes[passed] != END and (kind == WIDE_STOP or _is_end(codes, classes, i, passed)):
                    ends[count] = passed
                    count += 1
        elif _opens(codes, classes, i):
            opened[depth] = i
            depth += 1
        elif kind == CLOSER or not (classes[i - 1] >= LETTER and classes[i + 1] >= LETTER):
            level = depth - 1
            while level >= 0 and i - opened[level] <= _LONGEST_ASIDE:
                if _pair(codes, classes, opened[level]) == _pair(codes, classes, i):
                    count, depth = _drop(ends, count, opened[level], i), level
                    break
                level -= 1
    return ends[:count]


@inlined
def _drop(ends: NDArray[np.int64], count: int, opener: int, closer: int) -> int:
    """Take back the ends between two marks, and return how many are left. The last one may lie past the closer."""
    kept = count
    while kept and ends[kept - 1] > opener:
        kept -= 1
    if kept < count and ends[count - 1] > closer:
        ends[kept] = ends[count - 1]
        kept += 1
    return kept


@inlined
def _opens(codes: Codes, classes: Classes, i: int) -> bool:
    """Languages disagree on which quotation mark opens, so the space before it tells. Chinese has no spaces."""
    before = classes[i - 1]
    is_spaced = before in (SPACE, END, OPENER)
    return classes[i] == OPENER or (
        classes[i] == QUOTE and classes[i + 1] != SPACE and (is_spaced or (codes[i] == ord("“") and before > STOP))
    )


@inlined
def _pair(codes: Codes, classes: Classes, i: int) -> int:
    """What a mark has in common with the one that closes it: brackets, single quotes or double quotes."""
    return 0 if classes[i] != QUOTE else 1 if codes[i] in (ord("'"), ord("‘"), ord("’")) else 2


@inlined
def _after_closers(codes: Codes, classes: Classes, i: int) -> int:
    """Past the stops, closing marks and references such as [12] or :7–9 that belong to the sentence."""
    while True:
        if classes[i] in (STOP, WIDE_STOP, CLOSER) or (classes[i] == QUOTE and not _opens(codes, classes, i)):
            i += 1
        elif codes[i] in (ord("["), ord(":")) and classes[i + 1] == DIGIT:
            i += 1
            while classes[i] == DIGIT or codes[i] in (ord(","), ord("–")):
                i += 1
        else:
            return i


@inlined
def _is_end(codes: Codes, classes: Classes, stop: int, after: int) -> bool:
    if classes[after] != SPACE:  # Scraped text loses some spaces.
        return classes[stop - 1] in (LOWER, DIGIT) and _opens_sentence(codes, classes, after)
    first = after + 1
    while classes[first] == OPENER or classes[first] == QUOTE:
        first += 1
    if classes[first] == LOWER or classes[first] <= CLOSER or codes[first] in (ord(","), ord(";"), ord(":")):
        return False
    if codes[stop] != ord(".") or after > stop + 1:
        return True

    start, dots, digits = stop, 0, 0
    while classes[start - 1] >= LETTER or (codes[start - 1] == ord(".") and classes[start - 2] >= LETTER):
        start -= 1
        dots += codes[start] == ord(".")
        digits += classes[start] == DIGIT
    kind = _kind(codes, start, stop)
    numbers_item = start < stop and digits + dots == stop - start and classes[start - 1] == END
    if kind & _LEADING or numbers_item or (kind & _BEFORE_NUMBER and classes[first] == DIGIT):
        return False
    are_initials = stop - start == 2 * dots + 1 and not digits and classes[start] in (LOWER, UPPER)
    if not (kind & _ABBREVIATION or (are_initials and _is_own_word(codes, classes, start))):
        return True
    return _opens_sentence(codes, classes, after + 1)


@inlined
def _opens_sentence(codes: Codes, classes: Classes, first: int) -> bool:
    last = first
    while classes[last] >= LETTER:
        last += 1
    return codes[last] in (ord(" "), ord(",")) and _kind(codes, first, last) & _OPENING != 0


@inlined
def _is_own_word(codes: Codes, classes: Classes, start: int) -> bool:
    """Not the letter that ends `Mary's`, `km/h` or `°C`."""
    before = classes[start - 1]
    return before in (SPACE, END, OPENER) or codes[start - 1] == ord("-") or _opens(codes, classes, start - 1)


@inlined
def _kind(codes: Codes, start: int, stop: int) -> int:
    if stop - start > 8:
        return 0
    key = 0
    for i in range(start, stop):
        key = key << 8 | min(codes[i], 255)
    place, left = 0, len(_KEYS)
    while left > 1:
        place += left // 2 * (_KEYS[place + left // 2] <= key)
        left -= left // 2
    return _KINDS[place] if _KEYS[place] == key else 0
