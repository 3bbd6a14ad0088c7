"""A run as a web page, PDF, Word file, slides, vault, bundle and data."""
