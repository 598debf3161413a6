"""The one exception that means "the user can fix this"."""


class InputError(ValueError):
    """A file, image, model or setting that cannot be used. The message names the cause."""
