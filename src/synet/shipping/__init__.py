"""From a project or a file to an engine: the workflows that export, compare and try rules."""
