"""Rebuild the shipped models, each after those that it learns from. Name some to rebuild only those."""

import argparse
from importlib import import_module

from recipes import DATA, WORDNET
from synet.core.errors import SynetError, require_extra
from synet.core.progress import note, show_progress
from synet.models.trees import import_lightgbm

RECIPES = {
    "ranker": "recipes.ranker.build",
    "verifier": "recipes.verifier.build",
    "linker": "recipes.linker",  # learns from the verifier's verdicts
    "audit": "recipes.audit.build",
    "pairs": "recipes.definitions.build",  # reads the ranker's relation head
    "searches": "recipes.searches.build",  # reads the ranker's scores
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m recipes", description=__doc__)
    parser.add_argument("models", nargs="*", metavar="MODEL", help=", ".join(RECIPES))
    chosen = parser.parse_args().models or list(RECIPES)
    if unknown := [name for name in chosen if name not in RECIPES]:
        parser.error(f"there is no model '{unknown[0]}'. Choose from {', '.join(RECIPES)}.")
    for folder, setting in (DATA, "SYNET_DATA"), (WORDNET, "WNSEARCHDIR"):
        if not folder.is_dir():
            parser.error(f"there is no folder {folder}. Set {setting}; docs/models/README.md lists the data.")
    try:
        import_lightgbm()
        require_extra("torch", "Training the networks")
    except SynetError as error:
        parser.error(str(error))
    with show_progress():
        for name in filter(chosen.__contains__, RECIPES):
            note(f"Rebuilding: {name}")
            import_module(RECIPES[name]).main()


if __name__ == "__main__":
    main()
