"""The dataset format, its splits, and the training pairs drawn from it."""
