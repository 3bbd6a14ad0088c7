"""Gathering evidence: queries, search, triage, reading, and merging what was found."""
