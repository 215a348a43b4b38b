"""What Scree raises. On several ranks, all raise the same."""


class Error(Exception):
    """Any error of Scree's own."""


class InputError(Error, ValueError):
    """A scene, a file or an argument is wrong. Nothing has changed."""


class RunError(Error, RuntimeError):
    """The simulation cannot go on."""


class RunWarning(UserWarning):
    """Something is legal, but probably not what was meant. Only the first rank warns."""
