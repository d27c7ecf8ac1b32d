"""Turns what users type into records, or into an error that says where it is wrong."""
