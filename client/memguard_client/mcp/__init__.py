"""The MCP server, the Claude Code hooks, and the command that sets both up.

A hook runs on every prompt and tool call, so nothing that it imports may import the MCP SDK.
"""
