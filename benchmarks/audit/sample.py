"""The share of the audit's findings that are real: `python -m benchmarks.audit.sample`.

It draws up to 20 findings from each real synonym file, looks each up in labels.tsv, and prints those not yet labelled,
without their severity or score.
A finding is `real`, `harmless` (true, but probably what the author meant) or `wrong`.
"""

import csv
import random
from collections import defaultdict
from pathlib import Path

from recipes import DATA, corpora
from synet.auditing import audit

LABELS = Path(__file__).with_name("labels.tsv")


def main():
    with LABELS.open(encoding="utf-8") as stream:
        labels = {tuple(row[:3]): row[3] == "real" for row in csv.reader(stream, delimiter="\t")}
    encoder, verdicts = corpora.encoder("en"), defaultdict(list)
    for path in sorted(path for path in (DATA / "synonym-files").iterdir() if path.stem != "SOURCES"):
        result = audit(path, encoder=encoder)
        findings = result.findings
        for finding in random.Random(43).sample(findings, min(20, len(findings))):
            key = path.name, finding.kind, ",".join(map(str, finding.lines[:3]))
            if key not in labels:
                print(*key, finding.message, sep="\t")
                continue
            part = "English files" if result.notice is None else "other files"
            for name in ("all", part, f"severity: {finding.severity}", f"kind: {finding.kind}", f"file: {path.name}"):
                verdicts[name].append(labels[key])
    print("| findings | labelled | real |\n|---|---|---|")
    for name, some in sorted(verdicts.items()):
        print(f"| {name} | {len(some)} | {sum(some)} ({sum(some) / len(some):.0%}) |")


if __name__ == "__main__":
    main()
