"""The closing summary of `mine` and `expand`."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

from synet.cli.common import print_json
from synet.core.layout import DERIVED, SETTINGS_FILE, SYNONYMS_FILE

if TYPE_CHECKING:
    from synet.project import Project


def print_summary(project: "Project", output: Path, as_json: bool) -> None:
    from synet.store.saving import held_back

    summary = {name: value for name, value in project.summary.items() if name not in ("key", "stages")}
    counts = project.counts()
    summary["one_way"], summary["held_back"] = held_back(output)
    if "searches" in project.summary["stages"]:
        from synet.search.saved import empty_searches

        if empty := empty_searches(output / DERIVED / "searches", project.thesaurus()):
            summary |= dict(zip(("searches", "empty_before", "empty_after"), empty, strict=True))
    if as_json:
        print_json([{"project": str(output), **summary, **counts, "rule_changes": summary.get("rules")}])
        return
    print(*_lines(summary, counts, output), *summary["notes"], sep="\n")
    name = shlex.quote(str(output))
    steps = {
        f"synet review {name}": "go through the suggestions",
        f"synet lookup {name} TERM": "see a term's senses",
        f"synet export {name} --format FORMAT": "write a file for your search engine",
        f"synet mine -o {name}": f"run again, on the inputs in {SETTINGS_FILE}",
    }
    print("\nNext:", *(f"  {step:<{len(name) + 32}}{purpose}" for step, purpose in steps.items()), sep="\n")


def _lines(summary: dict[str, Any], counts: dict[str, int], output: Path) -> list[str]:
    def listed(numbers: dict[str, int]) -> str:
        return ", ".join(f"{count:,} {name}" for name, count in sorted(numbers.items(), key=lambda item: -item[1]))

    lines = []
    if "documents" in summary:
        lines.append(f"Read {summary['documents']:,} documents, {summary['tokens']:,} tokens ({summary['language']}).")
    lines.append(
        f"Accepted {counts['accepted']:,} pairs, with {counts['sets']:,} synonym sets: {output / SYNONYMS_FILE}"
    )
    # The breakdown is the run's own, which a threshold or a decision may since have changed.
    if 0 < sum(summary["kinds"].values()) == counts["accepted"]:
        lines += [f"  by kind:    {listed(summary['kinds'])}", f"  by source:  {listed(summary['origins'])}"]
    if rules := summary.get("rules"):
        back = " `synet restore` brings the previous ones back." * bool(rules["removed"])
        lines.append(
            f"Rules: {rules['total']:,}, with {rules['added']:,} added and {rules['removed']:,} removed.{back}"
        )
    if summary["one_way"] or summary["held_back"]:
        lines.append(
            f"Of the mined pairs, {summary['one_way']:,} are written one way and {summary['held_back']:,} are held "
            "back, for a term that is ambiguous or common. `synet export --report` lists them."
        )
    lines.append(f"Other pairs: {counts['suggested']:,} suggested for review, {counts['rejected']:,} refused.")
    if total := summary.get("searches"):
        before, after = (f"{summary[name]:,} ({summary[name] / total:.1%})" for name in ("empty_before", "empty_after"))
        lines.append(f"Of {total:,} searches, {before} found nothing without synonyms, and {after} do with them.")
    return lines
