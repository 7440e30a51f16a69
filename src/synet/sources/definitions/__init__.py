"""Places where the text itself says that a thing has two names, and the scorer that weighs them."""
