"""Mine one of the measured corpora with the defaults, into runs/pairs/projects/NAME.

python -m benchmarks.pairs.mine NAME...
"""

import sys

import synet
from recipes import DATA
from recipes.definitions.corpora import HOME, SOURCES

CORPORA = SOURCES | {"wikipedia-shard": lambda: DATA / "wikipedia" / "core-14.txt.xz"}

if __name__ == "__main__":
    for name in sys.argv[1:]:
        synet.mine(CORPORA[name](), HOME / "projects" / name)
