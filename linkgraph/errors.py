"""The errors that users see. They live in the lowest package so that every package can raise them."""


class GroundvaultError(Exception):
    """A command could not run. `hint` is the next step."""

    exit_code = 2

    def __init__(self, message: str, hint: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint


class Refusal(GroundvaultError):
    """A command ran, and a guard stopped it."""

    exit_code = 1
