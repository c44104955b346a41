"""The errors that reach a person. Each message names the cause and the fix."""


class Problem(Exception):
    """Something was refused or has failed."""


class BadInput(Problem):
    """A configuration, a file or a value cannot be used as it is."""
