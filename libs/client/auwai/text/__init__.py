"""From records to text, for the CLI, the MCP server and the hooks alike."""
