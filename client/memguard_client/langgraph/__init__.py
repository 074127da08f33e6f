"""LangGraph and LangChain adapters."""
