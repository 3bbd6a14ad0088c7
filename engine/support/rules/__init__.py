"""One rule a file. Each yields the faults that it finds; `statement.py` runs them in order."""
