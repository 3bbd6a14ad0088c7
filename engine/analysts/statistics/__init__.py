"""The analyst that needs no model: it goes by the statistics of the text."""
