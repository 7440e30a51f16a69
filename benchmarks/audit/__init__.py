"""The audit's model, and how well the audit finds faults."""
