"""Train the rows of one of SYNET's tables, and print it in Markdown. Rows that are already trained are reused."""

import argparse
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import torch

from benchmarks.transitivity.runs import SCHEDULE, Result, Task
from benchmarks.transitivity.tables import TABLES, Table
from synet.core.progress import show_progress
from synet.core.threads import thread_count
from synet.evaluation.verifying import score_verifier, shortcut_probabilities
from synet.records import Triple

RESAMPLES = 2000


def print_markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    for cells in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(cells), "|")
    print()


def measures(triples: list[Triple], runs: list[np.ndarray]) -> list[str]:
    """The seeds' verdicts are pooled, so accuracy is their mean."""
    scores = score_verifier(triples * len(runs), np.concatenate(runs))
    low, high = scores["accuracy_interval"]
    rest = (f"{scores[name]:.2f}" for name in ("precision", "recall", "f1", "auc"))
    return [f"{scores['accuracy']:.3f} ({low:.2f}–{high:.2f})", *rest]


def gain(triples: list[Triple], first: list[np.ndarray], second: list[np.ndarray]) -> str:
    """The difference in accuracy, with its 95% interval from resampling bridges and, apart, each model's seeds."""
    labels = np.array([triple.label for triple in triples])
    bridges, members = np.unique([triple.bridge for triple in triples], return_inverse=True)
    generator = np.random.default_rng(0)

    def draw(count: int) -> np.ndarray:
        return generator.multinomial(count, np.full(count, 1 / count), RESAMPLES)

    hits = [(np.array(runs) >= 0.5) == labels for runs in (first, second)]  # each (seeds, triples)
    resampled = [draw(len(one)) @ one / len(one) for one in hits]
    gains = np.average(resampled[0] - resampled[1], axis=1, weights=draw(len(bridges))[:, members])
    low, high = np.percentile(gains, [2.5, 97.5])
    return f"{hits[0].mean() - hits[1].mean():+.3f} ({low:+.3f} to {high:+.3f})" + " *" * bool(low > 0 or high < 0)


def report(table: Table, task: Task, results: dict[str, list[Result]]) -> None:
    sources = {source: task.triples("test", source) for source in task.files}
    dev = task.triples("dev")
    rows = []
    if table.floors:
        always, shortcuts = ["Always yes", ""], ["Shortcuts only", ""]
        for source, triples in sources.items():
            always += measures(triples, [np.ones(len(triples))])
            shortcuts += measures(triples, [shortcut_probabilities(task.triples("train", source), triples)])
        rows += [[*always, ""], [*shortcuts, ""]]
    for name, runs in results.items():
        cells = [name, f"{np.mean([score_verifier(dev, run.dev, resamples=0)['auc'] for run in runs]):.3f}"]
        for source, triples in sources.items():
            cells += measures(triples, [run.tests[source] for run in runs])
        rows.append([*cells, f"{np.mean([run.epoch_seconds for run in runs]):.1f}"])
    columns = [column for source in sources for column in (f"{source}: accuracy", "P", "R", "F1", "AUC")]
    print_markdown(["model", "dev AUC", *columns, "s/epoch"], rows)

    def gains(*names: str) -> list[str]:
        return [
            gain(found, *([run.tests[s] for run in results[name]] for name in names)) for s, found in sources.items()
        ]

    if table.comparisons:
        compared = ([first.name, second.name, *gains(first.name, second.name)] for first, second in table.comparisons)
        print_markdown(["gain in accuracy of", "over", *sources], compared)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", choices=TABLES)
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--epochs", type=int, default=SCHEDULE.epochs)
    parser.add_argument("--device", choices=("cpu", "cuda"), default="cpu")
    options = parser.parse_args()
    torch.set_num_threads(thread_count())
    schedule = replace(SCHEDULE, epochs=options.epochs)
    for table in map(TABLES.get, options.tables):
        for task in (Task(name, options.device) for name in table.tasks):
            with show_progress():
                results = {
                    r.name: [task.result(r, seed, schedule) for seed in range(options.seeds)] for r in table.rows
                }
            report(table, task, results)


if __name__ == "__main__":
    main()
