"""The MCP server. Each tool is a call of the API, made in a worker process."""
