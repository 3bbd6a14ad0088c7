"""The analyst that prompts a model, with a file for each of its tasks."""
