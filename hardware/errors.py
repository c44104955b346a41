"""How a driver says that its hardware cannot be used."""


class DeviceError(Exception):
    """A port, a pin or a bus has failed. The message names the cause and the fix."""


def explain_failure(driver: str, error: Exception) -> str:
    """The cause and the fix, whatever a driver has raised."""
    if isinstance(error, DeviceError):
        return str(error)
    return f'The driver "{driver}" failed ({type(error).__name__}: {error}). Tell its author.'
