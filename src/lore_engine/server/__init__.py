"""The front doors: MCP on stdio and HTTP, and the REST routes."""
