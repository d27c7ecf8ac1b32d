"""Plain, frozen records. Nothing here does I/O."""
