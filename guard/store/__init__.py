"""Items under a namespace and a key, as LangGraph keeps them. Each is a memory; there is no table here."""
