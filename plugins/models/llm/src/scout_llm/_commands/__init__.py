"""The commands of llm, and its options on the core's."""
