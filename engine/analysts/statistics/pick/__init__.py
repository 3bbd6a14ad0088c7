"""From pages to quotes. Start at picking.py: a focus is matched, passages are scored, and spans are cut."""
