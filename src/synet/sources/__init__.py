"""Where pairs come from. Each source knows nothing of projects or of the others."""
