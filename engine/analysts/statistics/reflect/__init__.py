"""From the evidence so far to the next queries. Start at reflection.py."""
