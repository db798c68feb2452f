"""The scores of `evaluate`. docs/model.md defines them."""
