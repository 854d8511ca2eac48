"""The tools. Each is declared once; MCP, HTTP, the command line and the reference page come from that."""
