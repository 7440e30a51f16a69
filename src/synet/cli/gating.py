"""The options that make a command a gate in CI."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from synet.core.errors import SynetError
from synet.core.progress import note

if TYPE_CHECKING:
    from synet.shipping.gates import F, Verdict

FailOn = Literal["error", "warning", "note", "never"]


@dataclass(frozen=True)
class Gate:
    """What the user asked of a gate."""

    baseline: Path | None
    update: bool
    fail_on: FailOn | None
    markdown: bool

    def check(self, findings: "Sequence[F]", default: FailOn = "never") -> "Verdict[F]":
        """The verdict. Without --fail-on, new errors fail if there is a baseline, and otherwise `default` decides."""
        from synet.shipping.gates import check_gate, write_baseline

        if self.baseline and self.update:
            write_baseline(findings, self.baseline)
            note(f"Wrote {self.baseline}. Findings in it: {len(findings):,}.")
        fail_on = self.fail_on or ("error" if self.baseline else default)
        return check_gate(findings, baseline=self.baseline, fail_on=fail_on)


def gate_options(
    baseline: Annotated[
        Path | None, typer.Option("--baseline", help="A file of known findings, which fail no build.")
    ] = None,
    update_baseline: Annotated[
        bool, typer.Option("--update-baseline", help="Write the present findings to the --baseline file.")
    ] = False,
    fail_on: Annotated[
        FailOn | None, typer.Option("--fail-on", help="End with status 1 if a new finding is this bad, or worse.")
    ] = None,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print a summary for a pull request.")] = False,
) -> Gate:
    if update_baseline and baseline is None:
        raise SynetError("--update-baseline needs a file to write. Name it with --baseline.")
    return Gate(baseline, update_baseline, fail_on, markdown)
