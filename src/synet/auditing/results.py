"""An audit's result: its findings, and the repaired copy."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from synet.auditing.findings import KINDS, Finding
from synet.auditing.repair import changes_for, tidy_lines
from synet.core.errors import SynetError
from synet.core.files import StrPath, check_output, suffix, write_atomically
from synet.core.progress import note
from synet.core.tabular import Row, Tabular
from synet.core.terminal import printable
from synet.engines import FORMATS, Loss, write_thesaurus
from synet.engines.writing import is_ours
from synet.formats.detection import ENDINGS
from synet.formats.entries import Reading, terms_of, thesaurus_of
from synet.formats.patching import Change, changed, patch_sheets, patch_text
from synet.formats.sheets import write_sheets
from synet.records import Thesaurus


@dataclass(frozen=True, repr=False)
class Audit(Tabular):
    """An audit's findings, worst first."""

    findings: list[Finding]
    thesaurus: Thesaurus
    notice: str | None = None
    """What was not looked for, if the terms are not English."""
    reading: Reading | None = field(default=None, compare=False)

    def __iter__(self) -> Iterator[Finding]:
        return iter(self.findings)

    def __len__(self) -> int:
        return len(self.findings)

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]

    def summary(self) -> list[str]:
        """The size of the file, and a line for each kind and severity of finding."""
        entries = len(self.thesaurus.sets) + len(self.thesaurus.rules)
        heading = f"Sets and rules: {entries:,}. " + (
            f"Findings: {len(self):,}." if self.findings else "Nothing found."
        )
        counts = Counter((finding.severity, finding.kind) for finding in self.findings)
        return [heading, *(f"{count:7,}  {severity:8} {KINDS[kind]}" for (severity, kind), count in counts.items())]

    def __repr__(self) -> str:
        return printable("\n".join(self.summary()))

    def rows(self) -> list[Row]:
        """A row for each finding, with the fields that `synet audit --json` prints."""
        return [finding.as_json() for finding in self.findings]

    def caption(self) -> str:
        return self.summary()[0]

    def repaired(self) -> Thesaurus:
        """The synonyms, with the findings mended that have one clear remedy."""
        return thesaurus_of(changed(self.thesaurus, changes_for(self.findings)))

    def write_repaired(self, path: StrPath, *, force: bool = False) -> list[Loss]:
        """Write a repaired copy. With the source's own ending it differs from the source only where a fault was.

        Another ending names a format to convert to, and what that cannot hold is returned.
        """
        reading, ending = self.reading, suffix(path)
        formats = {target.ending: name for name, target in reversed(FORMATS.items()) if target.ending != ".json"}
        format = formats.get(ending or ".txt")
        if reading and reading.text is not None:
            is_same = ending == suffix(reading.source) or reading.format in (format, ENDINGS.get(ending, ending[1:]))
            if is_same and not (reading.format == "skos" and ending != suffix(reading.source) != ""):
                self._write_patched(reading, path, force)
                return []
        if reading and reading.sheets and format == "xlsx":
            check_output(path, lambda old: is_ours(old, "xlsx"), force=force)
            sheets, unmade = patch_sheets(reading, changes_for(self.findings))
            with write_atomically(path, binary=True) as stream:
                write_sheets(stream, sheets)
            _tell_unmade(unmade, path)
            return []
        if format is None:
            raise SynetError(
                f"A repaired copy cannot be {path}. End its name as the source's, or in {', '.join(formats)}."
            )
        return write_thesaurus(self.repaired(), format, path, force=force)

    def _write_patched(self, reading: Reading, path: StrPath, force: bool) -> None:
        changes, encoding = changes_for(self.findings), reading.encoding or "utf-8"
        if reading.format == "solr":
            reading, encoding = replace(reading, text=tidy_lines(reading)), "utf-8"
        text, unmade = patch_text(reading, self.thesaurus, changes)
        ends = reading.line_ends or "\n"
        content = text.replace("\n", ends if isinstance(ends, str) else ends[-1]).encode(encoding)
        # The copy bears no mark of ours, so we know an earlier one only if it is the same.
        check_output(
            path, lambda old: is_ours(old, "solr") or (old.is_file() and old.read_bytes() == content), force=force
        )
        with write_atomically(path, binary=True) as stream:
            stream.write(content)
        _tell_unmade(unmade, path)


def _tell_unmade(changes: list[Change], path: StrPath) -> None:
    for entry, _ in changes:
        place = f"{path}, at line {entry.line} of the source" if entry.line else path
        note(f"{place}: the entry of '{terms_of(entry)[0]}' cannot be changed in this layout. Mend it by hand.")
