"""A miniature run, small enough to read, with an ambiguous bridge in English and one in Chinese."""

import pytest

from synet.formats import read_synonyms
from synet.project import Project
from synet.records import Pair, Rule, Support, SynonymSet
from synet.store import save_run


def said(text, first, second, document="notes.txt", weight=None):
    spans = [(text.index(term), text.index(term) + len(term)) for term in (first, second)]
    return Support(text, *spans, document, weight)


def found(left, right, probability, text, status="accepted", **more):
    return Pair(
        left, right, probability, "pattern", status, reason="also called", support=(said(text, left, right),), **more
    )


def through(left, bridge, right, probability, status, **more):
    return Pair(left, right, probability, "transitive", status, bridge=bridge, **more)


def known(left, right):
    return Pair(left, right, 1.0, "known", "accepted", reason="known.txt, line 1")


def mined(*terms):
    return SynonymSet(terms, new=terms, given=())


SETS = [
    mined("car", "automobile", "motorcar", "lemon"),
    mined("Br", "bromine"),
    SynonymSet(("Br", "Brazil", "Brasil"), concept="Q155", preferred=("Brazil",), languages=(("Brasil", "pt"),)),
    SynonymSet(("sofa", "couch")),
    SynonymSet(("couch", "settee")),
    SynonymSet(("US", "United States")),
    mined("芙蓉", "荷花", "莲花"),
    mined("芙蓉", "金丝雀"),
]
PAIRS = [
    found("car", "automobile", 0.97, "A car, also called an automobile, has four wheels."),
    found("car", "motorcar", 0.9, "The car was also called a motorcar.", frequency=3),
    found("car", "lemon", 0.81, "A bad car is also called a lemon."),
    through("automobile", "car", "motorcar", 0.95, "accepted"),
    through("automobile", "car", "lemon", 0.82, "accepted"),
    Pair("car", "cars", 0.99, "neighbour", "accepted", kind="variant"),
    found("bromine", "Br", 0.93, "The symbol of bromine is Br."),
    known("Br", "Brazil"),
    known("Br", "Brasil"),
    known("Brazil", "Brasil"),
    through("bromine", "Br", "Brazil", 0.04, "rejected", reason="different senses of Br"),
    known("sofa", "couch"),
    known("couch", "settee"),
    through(
        *("sofa", "couch", "settee", 0.7, "suggested"),
        frequency=500,
        left_support=(
            said("The sofa stood by the couch.", "sofa", "couch", "rooms.txt", 0.2),
            said("A sofa is a couch.", "sofa", "couch", "words.txt", 0.8),
        ),
        right_support=(said("A settee is a small couch.", "settee", "couch", "words.txt", 1.0),),
    ),
    known("US", "United States"),
    found("荷花", "芙蓉", 0.95, "𠮷园的荷花，又称芙蓉。"),
    found("荷花", "莲花", 0.96, "荷花也叫莲花。"),
    found("金丝雀", "芙蓉", 0.88, "金丝雀俗称芙蓉。"),
    through("荷花", "芙蓉", "金丝雀", 0.06, "rejected"),
    found("lorry", "truck", 0.75, "A lorry is also called a truck.", "suggested", frequency=40),
    Pair("truck", "lorry", 0.3, "neighbour", "suggested", frequency=40),
    found("laptop", "notebook", 0.6, "🙂 A laptop, also called a notebook.", "suggested", frequency=90),
    found("007", "=Bond", 0.5, "<img src=x onerror=alert(1)> 007 is =Bond.", "suggested"),
    Pair("increase", "decrease", 0.2, "neighbour", "suggested", frequency=9000),
]
RULES = [Rule(("tv", "telly"), ("television", "screen"))]


@pytest.fixture(scope="session")
def run():
    """Save the miniature run, or one with other sets and pairs, in a folder."""

    def save(folder, sets=SETS, pairs=PAIRS, rules=RULES, threshold=None):
        save_run(folder, sets, pairs, rules=rules, threshold=threshold, summary={"language": "en"})
        return Project(folder)

    save.sets, save.pairs, save.rules, save.mined = SETS, PAIRS, RULES, mined
    return save


@pytest.fixture
def project(run, tmp_path):
    return run(tmp_path / "project")


@pytest.fixture(scope="session")
def matches():
    """Each (query, term found) of a Solr file, or of a project's synonyms.txt."""

    def read(source):
        file = read_synonyms(source.folder / "synonyms.txt" if isinstance(source, Project) else source, format="solr")
        sides = [(one.terms, one.terms) for one in file.sets] + [(rule.inputs, rule.outputs) for rule in file.rules]
        return {(query, found) for inputs, outputs in sides for query in inputs for found in outputs if query != found}

    return read


@pytest.fixture(scope="session")
def senses():
    """The sets that hold a term, each as its sorted terms joined by spaces."""
    return lambda project, term: sorted(" ".join(sorted(s.terms)) for s in project.thesaurus().sets if term in s.terms)
