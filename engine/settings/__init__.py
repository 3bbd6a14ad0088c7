"""Settings, keys, folders and the set-up of HTTP."""
