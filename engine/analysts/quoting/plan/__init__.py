"""From a request to sections and first queries. Start at planning.py."""
