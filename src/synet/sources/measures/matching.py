"""Rules from the ways in which a quantity is typed to the ways in which the documents write it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from itertools import islice, product
from operator import or_

from synet.corpus import Corpus
from synet.engines.analysis import Key
from synet.records import Origin, Pair
from synet.search.index import Matches, documents_of
from synet.search.trials import Searches
from synet.sources.choosing import choose, forward
from synet.sources.measures.parsing import Measure, Side, measures_in
from synet.sources.measures.units import UNITS, Unit
from synet.sources.protocol import Material

_SAME = 0.98
_SAME_NUMBERS = 0.93
"""For a measure that was typed without its units."""
_USUAL = 4
"""The titles from which a quantity gets rules before anyone has searched for it."""
_MOST_FORESEEN = 900
_MOST_QUERIES = 100_000
_MOST_FORMS = 5
_OTHERWISE = re.compile(r"(?<![\w.,/-])(?:\.\d{2,3}|[1-9]\d{0,2},\d{3}|[1-9]\d{1,3}00)(?![\w.,/-])")
_SHORT_NAME = 6
"""People spell out an inch or a gallon, but hardly a gigabyte."""


def find_measures(material: Material) -> list[Pair]:
    if (searches := material.searches) is None or not material.language.spaced:
        return []
    written = _Written(material.corpus, searches)
    pairs = choose([*_unit_pairs(written, searches), *_number_pairs(searches)], searches)
    typed = {measure.text: measure for query in searches.queries[:_MOST_QUERIES] for measure in measures_in(query)}
    foreseen = {measure.text: measure for measure in written.foreseen() if measure.text not in typed}
    origins: dict[Origin, dict[str, Measure]] = {"queries": typed, "catalogue": foreseen}
    seen: set[Key] = set()
    for size in range(1, 5):
        rules = []
        for origin, measures in origins.items():
            for measure in measures.values():
                if len(measure.sides) == size and (key := searches.key(measure.text)) not in seen:
                    seen.add(key)
                    rules += _quantity_pairs(measure, origin, written, searches)
        pairs += choose(rules, searches)
    return pairs


class _Written:
    """The measures in the documents."""

    def __init__(self, corpus: Corpus, searches: Searches) -> None:
        counts = Counter(measure for _, text in documents_of(corpus) for measure in measures_in(text))
        self._searches = searches
        # Each form that the engine tells apart, under its commonest spelling.
        usual: dict[tuple[Key, tuple[Side, ...]], Measure] = {}
        self.counts: Counter[Measure] = Counter()
        for measure, count in counts.most_common():
            self.counts[usual.setdefault((searches.key(measure.text), measure.sides), measure)] += count
        self._by_values: dict[tuple[Fraction, ...], list[Measure]] = defaultdict(list)
        for measure, _ in self.counts.most_common():
            for values in {tuple(side.value for side in sides) for sides in _restatements(measure.sides)}:
                self._by_values[values].append(measure)

    def same_as(self, typed: Measure) -> list[Measure]:
        """The forms of the same quantity, the commonest first. A side that was typed with no unit may have any."""
        values = dict.fromkeys(tuple(side.value for side in sides) for sides in _restatements(typed.sides))
        forms = dict.fromkeys(form for own in values for form in self._by_values.get(own, ()))
        same = (form for form in forms if all(map(_is_same, typed.sides, form.sides)))
        return sorted(same, key=lambda form: -self.counts[form])

    def foreseen(self) -> Iterator[Measure]:
        """The commonest quantities in titles, as people type them: 18v, 18 volt, 4x8."""
        index, key = self._searches.index, self._searches.key
        forms = (
            form for form, n in self.counts.most_common() if n >= _USUAL and index.in_titles(key(form.text)) >= _USUAL
        )
        for form in islice(forms, _MOST_FORESEEN):
            if len(form.sides) > 1:
                texts = ["x".join(form.numbers)] * all("/" not in number for number in form.numbers[1:])
            else:
                unit = form.sides[0].unit
                assert unit is not None
                texts = [form.numbers[0] + unit.short, form.text.lower()]
                texts += [f"{form.numbers[0]} {unit.name if len(unit.name) <= _SHORT_NAME else unit.short}"]
            yield from (measure for text in texts for measure in measures_in(text) if measure.text == text)


def _restatements(sides: tuple[Side, ...]) -> Iterator[tuple[Side, ...]]:
    """With each side as it is, or in the smaller unit."""
    return product(*(dict.fromkeys((side, side.scaled())) for side in sides))


def _is_same(typed: Side, written: Side) -> bool:
    if typed.unit is None or written.unit is None:
        return typed.value == written.value
    return typed.scaled() == written.scaled()


def _unit_pairs(written: _Written, searches: Searches) -> Iterator[Pair]:
    """A unit's own spellings, where they mean nothing else: gallon and gal."""
    used: dict[Unit, Counter[str]] = defaultdict(Counter)
    for form, count in written.counts.items():
        (side, *others), spelling = form.sides, form.text.removeprefix(form.numbers[0])
        if side.unit and not others and spelling[0] in " -":
            used[side.unit][spelling[1:].lower()] += count
    for unit in UNITS:
        forms = {searches.key(spelling): spelling for spelling, _ in reversed(used[unit].most_common())}
        for left, (key, right) in product(unit.words, forms.items()):
            # A spelling with other meanings serves only where the documents keep it for the unit.
            mentions = sum(n for spelling, n in used[unit].items() if searches.key(spelling) == key)
            is_unit = len("".join(key)) > 1 and mentions >= max(_USUAL, 0.8 * searches.index.mentions(key))
            is_typed = left in (unit.short, unit.name) or searches.stock.queries(left)
            if is_unit and is_typed and searches.key(left) != key and not searches.is_common(key):
                origin: Origin = "queries" if searches.stock.queries(left) else "catalogue"
                yield forward(left, right, _SAME, origin, "measure", "two spellings of one unit")


def _number_pairs(searches: Searches) -> Iterator[Pair]:
    """A typed number that the documents write otherwise: 12000 and 12,000, or .105 and 0.105."""
    for typed in dict.fromkeys(
        number for query in searches.queries[:_MOST_QUERIES] for number in _OTHERWISE.findall(query)
    ):
        other = f"0{typed}" if typed[0] == "." else typed.replace(",", "") if "," in typed else f"{int(typed):,}"
        # The engine reads .105 as 105, so the rule is for a catalogue in which that is seldom anything else.
        if searches.index.count(searches.key(other)) > (typed[0] == ".") * searches.index.count(searches.key(typed)):
            yield forward(typed, other, _SAME, "queries", "measure", "the same number")


def _quantity_pairs(typed: Measure, origin: Origin, written: _Written, searches: Searches) -> list[Pair]:
    key, index = searches.key(typed.text), searches.index
    forms = {
        form: index.holding(searches.key(form.text)) for form in written.same_as(typed) if not _is_bare(form, searches)
    }
    wanted = reduce(or_, (searches.common(searches.others(use)) for use in searches.uses(key, 20)), 0)
    # If 4x8 is 4 ft. x 8 ft., it is 48 in. x 96 in. too.
    restated = (other for form in list(forms)[:2] if len(form.sides) > 1 for other in written.same_as(form))
    forms |= {form: index.holding(searches.key(form.text)) for form in restated if all(s.unit for s in form.sides)}

    def adding_to(found: Matches) -> Iterator[Measure]:
        """The usual forms, and those that a search needs."""
        usual = max((written.counts[form] for form in forms), default=0) / 10
        for form in sorted(forms, key=lambda form: not wanted & forms[form]):
            is_restated = any(a.value != b.value for a, b in zip(typed.sides, form.sides, strict=True))
            if (more := forms[form] & ~found) and (
                more & wanted or (written.counts[form] >= usual and not is_restated)
            ):
                found |= more
                yield form

    # The rules for its words may do already. If not, a rule for the phrase hides them, and must do their work too.
    by_words = searches.matches(key) if len(typed.sides) == 1 else index.holding(key)
    if _is_bare(typed, searches) or not any(adding_to(by_words)):
        return []
    pairs = []
    for form in islice(adding_to(index.holding(key)), _MOST_FORMS):
        has_units = all(side.unit for side in typed.sides + form.sides)
        probability, reason = (_SAME, "the same quantity") if has_units else (_SAME_NUMBERS, "the same dimensions")
        pairs.append(forward(typed.text, form.text, probability, origin, "measure", reason))
    return pairs


def _is_bare(measure: Measure, searches: Searches) -> bool:
    """Whether the engine reads only the number, as it does of 48"."""
    return len(measure.sides) == 1 and searches.key(measure.text) == searches.key(measure.numbers[0])
