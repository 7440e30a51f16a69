"""SKOS: one concept for each sense."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from urllib.parse import quote, unquote

from synet.core.errors import InputError
from synet.core.files import suffix
from synet.formats.entries import SIGNATURE, Concept, Entry, Reading, id_of, in_order
from synet.formats.structured import dump
from synet.records import Rule, SynonymSet

SKOS = "http://www.w3.org/2004/02/skos/core#"
_XL = "http://www.w3.org/2008/05/skos-xl#"
_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
_DEPRECATED = "http://www.w3.org/2002/07/owl#deprecated"
_OBO = "http://purl.obolibrary.org/obo/"
_OURS = "urn:synet:"
_LABEL = "http://www.w3.org/2000/01/rdf-schema#label"
_ROLES = {space + f"{role}Label": role for space in (SKOS, _XL) for role in ("pref", "alt", "hidden")} | {
    "http://www.geneontology.org/formats/oboInOwl#hasExactSynonym": "alt"
}
_NO_CONCEPTS = {SKOS + kind for kind in ("ConceptScheme", "Collection", "OrderedCollection")} | {
    f"http://www.w3.org/2002/07/owl#{kind}Property" for kind in ("Object", "Annotation")
}
_IRI = re.compile(r'([a-z][a-z\d+.\-]*://[\w.\-]+(:\d+)?(?=[/?#]|$)|urn:)[^\s<>"{}|\\^`#]*(#[^\s<>"{}|\\^`#]*)?')
_CURIE = re.compile(r"[A-Za-z][A-Za-z\d_]*:\w+", re.ASCII)
_OBO_ID = re.compile(r"[A-Z][A-Za-z]*:\d{7,9}|(CHEBI|DOID|EMAPA|FMA|MOD|MPATH|NCBITaxon|NCIT|PR):[A-Z\d]+")
"""Most OBO ontologies pad their numbers to seven digits or more. These well-known ones do not."""


def read_skos(text: str, reading: Reading) -> Iterator[Entry]:
    """The labels of each concept, from Turtle, N-Triples, RDF/XML or JSON-LD. Links between them are not synonyms."""
    from pyoxigraph import Literal, NamedNode, RdfFormat, parse

    syntax = RdfFormat.RDF_XML if re.match(r"\s*<(\?xml|!|[\w:]*RDF\b)", text) else RdfFormat.TURTLE
    syntax = RdfFormat.JSON_LD if re.match(r"\s*(\[\s*)?\{", text) else syntax
    text = re.sub(r"^\s*<\?xml.*?\?>", "", text, count=1)
    labels, names, forms, skipped = defaultdict(list), defaultdict(list), {}, set()
    try:
        for quad in parse(text, syntax, base_iri=_OURS + "/", lenient=True):
            predicate = quad.predicate.value
            if predicate in _ROLES:
                labels[quad.subject].append((quad.object, _ROLES[predicate]))
            elif predicate == _LABEL:
                names[quad.subject].append((quad.object, "pref"))
            elif predicate == _XL + "literalForm":
                forms[quad.subject] = quad.object
            elif predicate in (_TYPE, _DEPRECATED) and getattr(quad.object, "value", "") in (*_NO_CONCEPTS, "true"):
                skipped.add(quad.subject)
    except SyntaxError as error:
        problem = f"this is not valid {syntax.name} ({error.msg}). Mend it."
        raise InputError(reading.source, problem, error.lineno) from error
    lines = _Lines(text)
    for subject, found in labels.items():
        if subject in skipped:
            continue
        concept = Concept()
        # An ontology names its classes with rdfs:label.
        for label, role in found if any(role == "pref" for _, role in found) else names[subject] + found:
            if isinstance(literal := forms.get(label, label), Literal):
                concept.add(literal.value, literal.language or "", preferred=role == "pref", hidden=role == "hidden")
        concept.line = lines.of(concept.terms)
        iri = subject.value if isinstance(subject, NamedNode) else None
        yield concept.finish(reading, unquote(iri[len(_OURS) :]).lstrip("/") if iri and iri.startswith(_OURS) else iri)


class _Lines:
    """Where labels stand in the text. The parser does not tell, but it gives concepts in the file's order."""

    def __init__(self, text: str) -> None:
        self.places: dict[str, list[int]] = defaultdict(list)
        self.last = 0
        for number, line in enumerate(text.split("\n"), 1):
            for quoted, tagged in re.findall(r'"([^"]+)"(?!>)|>([^<>]+)</', line):
                self.places[quoted or tagged].append(number)

    def of(self, labels: list[str]) -> int | None:
        for label in labels:
            if places := self.places.get(label):
                self.last = places[min(bisect_right(places, self.last), len(places) - 1)]
                return self.last
        return None


def _iri(group: SynonymSet) -> str:
    """The user's own IRI, an OBO id's official one, or else a URN that reads back as the id."""
    own = group.concept or id_of(group)
    if _IRI.fullmatch(own):
        return own
    if _OBO_ID.fullmatch(own) or (suffix(group.source) == ".obo" and _CURIE.fullmatch(own)):
        return _OBO + own.replace(":", "_")
    return _OURS + quote(own, safe=":")


def with_hidden_labels(sets: Sequence[SynonymSet], rules: Iterable[Rule]) -> list[SynonymSet]:
    """The sets, with each rule's inputs as hidden labels of the concepts that it leads to. A lone term becomes one."""
    leading: dict[str, dict[str, None]] = defaultdict(dict)
    for rule in rules:
        for term in rule.outputs:
            if term not in rule.inputs:
                leading[term].update(dict.fromkeys(rule.inputs))
    homeless = sorted(leading.keys() - {term for group in sets for term in group.terms})
    labelled = []
    for group in [*sets, *(SynonymSet((term,), new=(term,)) for term in homeless)]:
        hidden = in_order({other for term in group.terms for other in leading.get(term, ())} - set(group.terms))
        roles = (*group.roles, *((term, "", "hidden") for term in hidden))
        labelled.append(
            replace(group, id=id_of(group), terms=group.terms + hidden, new=group.new + hidden, roles=roles)
        )
    return labelled


def write_skos(sets: Iterable[SynonymSet], only_new: bool) -> Iterator[str]:
    """Turtle. With `only_new`, the user's concepts get just their new labels, to be added to their own graph."""
    yield f"{SIGNATURE}\n@prefix skos: <{SKOS}> .\n"
    for group in sets:
        if only_new and not group.new:
            continue
        addition = only_new and group.concept is not None
        statements = [] if addition else ["a skos:Concept"]
        statements += _label_statements(group, group.new if addition else group.terms, addition)
        yield f"\n<{_iri(group)}> " + " ;\n    ".join(statements) + " .\n"


def _label_statements(group: SynonymSet, terms: tuple[str, ...], addition: bool) -> Iterator[str]:
    tags = defaultdict(list)
    for term, language in group.languages:
        if re.fullmatch(r"[A-Za-z]{2,8}([-_][A-Za-z0-9]{1,8})*", language):
            tags[term].append(language)
    # A new label takes the concept's language, where it has only one.
    used = {tag for some in tags.values() for tag in some}
    default = list(used) if len(used) == 1 else [""]
    roles = {(term, language): role for term, language, role in group.roles}
    hidden = {term for term, _, role in group.roles if role == "hidden"}
    preferred = () if addition else group.preferred or [term for term in terms if term not in hidden][:1]
    taken = set()
    for term in terms:
        for tag in tags.get(term) or (default if term in group.new else [""]):
            role = roles.get((term, tag if term in tags else ""))
            if not role and term in preferred and tag.lower() not in taken:
                role = "preferred"
                taken.add(tag.lower())
            label = {"preferred": "prefLabel", "hidden": "hiddenLabel"}.get(role or "", "altLabel")
            yield f"skos:{label} {dump(term)}{'@' * bool(tag)}{tag.replace('_', '-')}"
