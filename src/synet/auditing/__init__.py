"""What is wrong with a synonym file."""

from synet.auditing.checking import audit
from synet.auditing.findings import Finding
from synet.auditing.results import Audit

__all__ = ["Audit", "Finding", "audit"]
