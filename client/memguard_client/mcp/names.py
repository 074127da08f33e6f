"""The names that the server, the hooks and a host's configuration must agree on."""

MODULE = "memguard_client.mcp"
SERVER = "memguard"
TOOLS = ("remember", "recall", "forget", "check_value", "find_skills", "get_skill", "submit_skill")
# How Claude Code names this server's tools.
TOOL_PREFIX = f"mcp__{SERVER}__"
