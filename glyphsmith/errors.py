"""The one error that users are meant to see."""


class GlyphsmithError(Exception):
    """Bad input or a failed write. The message names the cause and the remedy."""
