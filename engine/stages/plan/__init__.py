"""Scouting, the plan and its worst case, and planning again."""
