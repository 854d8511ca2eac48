"""The servers: MCP on stdio, and MCP, REST and the web pages over HTTP."""
