"""Labelled triples, built from alias groups and a corpus (SYNET, section 4.1)."""
