"""How trained models are stored, checked and run."""
