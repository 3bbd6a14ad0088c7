"""The draft, its exhibits, and saving the report."""
