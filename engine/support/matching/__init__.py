"""Pairs the words of a statement with those of a quoted sentence."""
