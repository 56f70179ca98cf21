"""The one error family that people read."""


class Problem(Exception):
    """What went wrong and the one next step, in plain words.

    `cause` and `remedy` are literal templates that `values` fill in, so that the window can translate
    them and text from a phone never becomes a template. `code` is for programs that react to the kind.
    """

    def __init__(self, cause: str, remedy: str, /, *, code: str = "", **values: object) -> None:
        super().__init__()
        self.cause = cause
        self.remedy = remedy
        self.code = code
        self.values = {name: str(value) for name, value in values.items()}

    def __str__(self) -> str:
        return f"{self.cause} {self.remedy}".format_map(self.values).strip()
