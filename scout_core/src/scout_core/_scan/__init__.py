"""The pipeline: `intake` stores posts, `assessor` judges them, and `surfacing` records that."""
