"""Words, languages, sentences, dates, and the passages of a stored text."""
