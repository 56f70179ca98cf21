"""Why a config file was left alone."""


class ConfigError(Exception):
    """`cause` and `remedy` are literal templates that `values` fill in, so that they can be translated.

    The code "unreadable" means that the person should open the file, "unwritable" that they can
    paste the entry themselves.
    """

    def __init__(self, cause: str, remedy: str, /, *, code: str = "", **values: object) -> None:
        super().__init__(cause, remedy)
        self.cause, self.remedy, self.code = cause, remedy, code
        self.values = {name: str(value) for name, value in values.items()}
