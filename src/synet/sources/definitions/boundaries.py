"""Where a term starts and ends between spaces. Rules propose the readings, and the pair scorer chooses among them."""

from collections.abc import Iterator

from synet.sources.definitions.finds import Stretch
from synet.sources.definitions.sentence import QUOTES, Sentence
from synet.text.abbreviation import FOREIGN_LINKS

_LONGEST = 9
_MOST_HEADS = 4


def read_aliases(sentence: Sentence, i: int) -> Iterator[Stretch]:
    """The terms in a list such as `the A, "B" (rare) or simply C` that starts at token `i`."""
    language, grammar = sentence.language, sentence.grammar
    items: list[Stretch] = []
    after_colon = sentence[i] == ":"
    while found := read_alias(sentence, i, listed=bool(items)):
        items.append(found[0])
        i = sentence.after_brackets(found[1])
        separated = sentence[i] == "," or (after_colon and sentence[i] == ";")
        comma = separated or (sentence[i - 2] == "," and sentence[i - 1] in QUOTES.values())
        i += separated
        is_or = sentence[i] in language.ors
        if is_or or sentence[i] in language.ands:
            # Only a conjunction shows that the commas before it were a list's.
            if (is_or or len(items) > 1 or not comma) and (last := read_alias(sentence, i + 1, listed=True)):
                yield from items[:-1]
                yield from _coordinated(sentence, items[-1], last[0], is_or=is_or)
                i = sentence.after_brackets(last[1])
                if sentence[i] in language.ors:
                    yield from read_aliases(sentence, i + 1)
                return
            break
        if not comma:
            break
    closed = sentence[i] == ")" or sentence[i] in grammar.copulas or sentence[i] in grammar.closers
    yield from items if closed or (after_colon and sentence[i] in (".", "")) else items[:1]


def _coordinated(sentence: Sentence, first: Stretch, last: Stretch, *, is_or: bool) -> list[Stretch]:
    """The last two items of a list. "Land and sea councils" are one, and "and Jones says" is none."""
    if is_or:
        return [first, last]
    modifier = sentence.quote(first)
    if modifier.islower() and " " not in modifier and " " in sentence.quote(last) and first.edge == "conjunction":
        return [last._replace(start=first.start)]
    return [first] if last.edge == "verb" else [first, last]


def read_alias(sentence: Sentence, i: int, *, listed: bool = False) -> tuple[Stretch, int] | None:
    """The term that starts at token `i`, articles and adverbs aside, and the token after it."""
    grammar = sentence.grammar
    while sentence[i] in grammar.fillers or sentence[i] in (":", ".") or sentence.is_adverb(i):
        i += 1
    i += sentence[i] in grammar.articles
    i += sentence[i] in grammar.stand_ins and (sentence.is_name(i + 1) or sentence[i + 1] in QUOTES)
    if closing := QUOTES.get(sentence[i]):
        return _read_quoted(sentence, i + 1, closing)
    if not sentence.is_content(i) or sentence[i] in grammar.naming:
        return None
    end = i + 1
    while end - i <= _LONGEST:
        if sentence.is_inside_word(end):
            end += 1
        elif (linked := _after_links(sentence, i, end, listed)) is not None:
            end = linked
        elif _is_foreign(sentence[i]) and sentence[end][:1].isascii():
            break
        elif sentence.is_content(end) and not sentence.ends_term(end):
            end += 1
        else:
            break
    # A word before a colon names a language ("Italian: Monaco"), or is half of a title. One before a hyphen is half
    # of a compound ("Blumen- oder Manna-Esche").
    if end - i > _LONGEST or not sentence.is_content(end - 1) or sentence[end] == ":":
        return None
    if sentence[end] == "-" and not sentence.is_spaced(end):
        return None
    return sentence.stretch(i, end, sentence.edge(end)), end


def _read_quoted(sentence: Sentence, first: int, closing: str) -> tuple[Stretch, int] | None:
    after = next((j + 1 for j in range(first + 1, first + _LONGEST + 2) if sentence[j] == closing), None)
    if after is None:
        return None
    end = after - 1 - (sentence[after - 2] in ",.;")
    first += sentence[first] in sentence.grammar.articles and end - first > 1
    if end <= first:
        return None
    # In `the "red" panda` the quotes hold only part of the term.
    whole = not sentence.is_content(after) or sentence[after - 2] in ",.;" or sentence.ends_term(after)
    return sentence.stretch(first, end, "quoted" if whole and sentence[after] != "-" else "cut"), after


def is_link(sentence: Sentence, i: int) -> bool:
    return sentence[i] in sentence.grammar.name_links or sentence[i] in FOREIGN_LINKS


def _after_links(sentence: Sentence, first: int, i: int, listed: bool) -> int | None:
    """If the small words at `i` tie the term to another word (Bank of the West), the token after that word."""
    j = i
    while is_link(sentence, j) and j - i < 2:
        j += 1
    if j == i or not sentence.is_content(j):
        return None
    language, link, so_far = sentence.language, sentence[i], sentence.words[first:i]
    if not (sentence.is_name(i - 1) and sentence.is_name(j)):
        return j + 1 if link in language.ofs and sum(word in language.ofs for word in so_far) < 2 else None
    if link in language.ands:
        return j + 1 if not listed and not sentence.grammar.name_links.isdisjoint(so_far) else None
    # After a short form comes what it stands for: DFSG pour Debian Free Software Guidelines.
    explains = sentence[i - 1].isupper() and link in sentence.grammar.prepositions
    return None if explains or link in sentence.grammar.loose_links else j + 1


def _is_foreign(word: str) -> bool:
    """In a script other than the Latin. What follows in Latin letters is a transcription. One letter is a symbol."""
    return len(word) > 1 and word[0] > "\u036f" and word[1] > "\u02ff" and not "\u1e00" <= word[0] <= "\u1eff"


def read_heads(sentence: Sentence, end: int) -> list[Stretch]:
    """The terms that may end just before token `end`, shortest first."""
    if sentence[end - 1] in QUOTES.values() and (quoted := _quoted_before(sentence, end)):
        return [quoted]
    # A full stop may close a name: Acme Inc., Sverker II.
    end -= sentence[end - 1] == "." and sentence.is_name(end - 2) and len(sentence[end - 2]) <= 4
    if not sentence.is_content(end - 1) or sentence.ends_term(end - 1):
        return []
    language, heads = sentence.language, []
    first = end - 1
    while end - first <= _LONGEST:
        before = first - 1
        while sentence.is_inside_word(before):
            before -= 1
        if before < first - 1 and sentence.is_content(before):
            first = before
            continue
        if first <= sentence.opening:
            heads.append(sentence.stretch(first, end, "start"))
            break
        if edge := _edge_before(sentence, first, before):
            heads.append(sentence.stretch(first, end, edge))
        linked = before
        while is_link(sentence, linked) and before - linked < 2:
            linked -= 1
        if linked < before:
            names = sentence.is_name(first) and sentence.is_name(linked)
            ofs = sum(word in language.ofs for word in sentence.words[first:end])
            if not (sentence.is_content(linked) and (names or (sentence[linked + 1] in language.ofs and ofs < 2))):
                break
        elif not sentence.is_content(before) or sentence.ends_term(before):
            break
        first = linked
    return heads if len(heads) <= _MOST_HEADS else [*heads[: _MOST_HEADS - 1], heads[-1]]


def _quoted_before(sentence: Sentence, end: int) -> Stretch | None:
    closing = sentence[end - 1]
    first = next((j + 1 for j in range(end - 3, end - _LONGEST - 3, -1) if QUOTES.get(sentence[j]) == closing), None)
    quoted = first is not None and _read_quoted(sentence, first, closing)
    return quoted[0]._replace(edge="quoted") if quoted else None


def _edge_before(sentence: Sentence, first: int, before: int) -> str | None:
    """None inside a name, where no term starts."""
    edge, language = sentence.edge(before), sentence.language
    if not (sentence.is_name(first) and sentence.is_content(before)):
        return edge
    if not sentence.is_name(before):
        return "case" if edge == "cut" else edge
    # The capital of a sentence's first word shows no name, nor does that of a German noun.
    may_be_common = before == 0 or language.capitalises_nouns
    return "name" if may_be_common and not language.is_proper(sentence[before]) else None


def opens_sentence(head: Stretch) -> bool:
    return head.edge == "start" or (head.edge == "quoted" and head.start <= 5)


def read_subject(sentence: Sentence) -> list[Stretch]:
    """The term that a sentence opens with, if a copula, a bracket or a comma follows it."""
    stops = (i for i, word in enumerate(sentence.words) if word in sentence.grammar.copulas or word in "([,")
    return list(filter(opens_sentence, read_heads(sentence, next(stops, 0))))
