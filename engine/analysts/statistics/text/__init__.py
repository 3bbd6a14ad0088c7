"""What every step shares: the language of a text, its keywords, the names in it, and synonyms."""
