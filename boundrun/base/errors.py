"""The one error that boundrun raises on purpose."""


class UsageError(ValueError):
    """Something that the user gave is wrong. The message is one line that says how to put it right."""


def nearest(word: str, choices: list[str]) -> str:
    """The end of a message about a mistyped name."""
    from difflib import get_close_matches

    close = get_close_matches(word.lower(), choices, n=1, cutoff=0.5)
    return f"; did you mean {close[0]}?" if close else ""


def reason(error: BaseException) -> str:
    """An exception in a few words, for a note."""
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return str(error) if isinstance(error, UsageError) else f"{type(error).__name__}: {error}"
