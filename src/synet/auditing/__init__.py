"""What is wrong with a synonym file."""

from synet.auditing.checking import Audit, audit
from synet.auditing.findings import Finding

__all__ = ["Audit", "Finding", "audit"]
