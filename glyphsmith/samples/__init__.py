"""The user's images to shapes on one baseline and scale."""
