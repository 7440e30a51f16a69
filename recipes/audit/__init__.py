"""The audit's networks."""
