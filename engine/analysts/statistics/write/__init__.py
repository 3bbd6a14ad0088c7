"""From claims to a report. Start at layout.py: quotes are ranked and placed, and writing.py sets them down."""
