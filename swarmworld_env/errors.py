"""The one kind of error that bad input raises."""


class InputError(ValueError):
    """An option, file or argument is wrong. The message names the place, the cause and the mend."""
