"""The MCP server. Each tool is a command of the CLI, run in a worker process."""
