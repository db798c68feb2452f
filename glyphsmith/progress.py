"""How long work reports on itself without printing."""

from collections.abc import Callable

Progress = Callable[[str, float, float], None]
"""Called with a description of the work, the amount done and the amount in all."""


def silent(description: str, done: float, total: float) -> None:
    """The default `Progress`."""
