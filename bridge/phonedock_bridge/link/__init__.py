"""MCP over Streamable HTTP, for every revision. The hub and direct mode share it."""
