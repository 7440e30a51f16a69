"""The ranker's labels, relation head and trees."""
