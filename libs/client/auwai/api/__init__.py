"""The one way in, for Python, the CLI, the MCP server and the hooks.

A call checks its arguments, refreshes the index, asks a feature, and returns a record. It imports
that feature only then, because an agent pays for each module on each of its hundreds of commands.
"""
