"""The model directs its own reading, turn by turn."""
