"""What `mine` accepts in Ab3P's gold abstracts, against the definitions that its authors marked.

python -m benchmarks.pairs.abbreviations
"""

import tempfile

import synet
from recipes.definitions.gold import abstracts, gold_pairs, loose_key


def main() -> None:
    for name, halves in ("held-out half", [True]), ("both halves, one of them learned from", [True, False]):
        gold = set().union(*(gold_pairs(held_out=half) for half in halves))
        with tempfile.TemporaryDirectory() as folder:
            project = synet.mine([one for half in halves for one in abstracts(held_out=half)], output=folder)
            stated = [one for one in project.pairs(status="accepted") if one.origin == "pattern"]
        found = {loose_key(one.left, one.right) for one in stated}
        right = len(found & gold)
        print(f"{name}: {len(gold)} gold pairs, precision {right / len(found):.1%}, recall {right / len(gold):.1%}")


if __name__ == "__main__":
    main()
