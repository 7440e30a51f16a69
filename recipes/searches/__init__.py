"""The models that weigh compounds, misspellings and everyday synonyms, and the thesaurus that proposes the last."""
