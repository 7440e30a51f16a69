"""The sources that `mine` runs, in order. A later one sees the searches as the earlier ones' rules have left them."""

from synet.records import Pair
from synet.sources.compounds import find_compounds
from synet.sources.definitions import find_definitions
from synet.sources.everyday import find_everyday
from synet.sources.inflections import find_inflections
from synet.sources.measures import find_measures
from synet.sources.misspellings import find_misspellings
from synet.sources.neighbours import find_neighbour_pairs
from synet.sources.protocol import BuiltIn, Material
from synet.text.languages import ENGLISH


def _find_definitions(material: Material) -> list[Pair]:
    return find_definitions(material.corpus, material.encoder(ENGLISH), material.shelf)


SOURCES = (
    BuiltIn("definitions", "Finding definitions", _find_definitions),
    BuiltIn("suggestions", "Gathering evidence", find_neighbour_pairs, ("space",)),
    BuiltIn("measures", "Matching measures", find_measures, ("searches",)),
    BuiltIn("compounds", "Joining compounds", find_compounds, ("searches",)),
    BuiltIn("misspellings", "Correcting queries", find_misspellings, ("searches",)),
    BuiltIn("inflections", "Joining plurals", find_inflections, ("searches",)),
    BuiltIn("everyday", "Trying everyday words", find_everyday, ("space", "searches", "lists")),
)
