"""The Python API: each function is a short list of stages."""
