"""Reads someone's report with its links and note marks, which ordinary reading drops."""
