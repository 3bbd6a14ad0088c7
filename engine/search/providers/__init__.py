"""One file for each name that `--search` takes, and one for the user's folders."""
