"""Rebuilding and measuring the shipped verifiers and the linker."""
