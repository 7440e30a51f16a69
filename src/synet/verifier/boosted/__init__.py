"""The default verifier: boosted trees over a triple's spelling, its support's words and a frozen encoder's cosines."""
