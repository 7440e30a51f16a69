"""What can be told about terms from their spelling and their language."""
