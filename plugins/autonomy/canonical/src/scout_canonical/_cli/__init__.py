"""The commands of canonical."""
