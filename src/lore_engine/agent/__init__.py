"""`lore ask`: an LLM that answers questions with the tools of an MCP server."""
