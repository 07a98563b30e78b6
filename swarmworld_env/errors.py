"""The one kind of error that bad input raises."""


class InputError(ValueError):
    """An option, file or argument is wrong. The message names the place, the cause and the mend."""


class Halted(RuntimeError):
    """A run or study stopped before its end with nothing lost. The message says why, and how to carry on."""


class Unstarted(Halted):
    """Halted before anything was paid for, so there is nothing to carry on from."""
