"""A private key spans many lines, and only its first says what it is. Whoever masks a part of a log needs that line."""

LONGEST_BYTES = 1 << 15


def unclosed_key(data: bytes) -> bytes:
    """The end of the data from the start of a key block that is still open there; else nothing."""
    start = data.rfind(b"-----BEGIN ", -LONGEST_BYTES)
    return data[start:] if start >= 0 and data.find(b"-----END ", start) < 0 else b""
