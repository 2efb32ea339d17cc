"""From a file's text to its summary: what it binds, in which scopes, and where it uses names."""
