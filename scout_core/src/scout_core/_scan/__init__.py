"""The pipeline: `intake` stores posts, the `panel` assesses them, and `surfacing` records it."""
