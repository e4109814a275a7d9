"""A secret may be known for one only by an earlier line. Whoever masks a part of a log needs that too."""

LONGEST_BYTES = 1 << 15  # of a private key
_USUAL_BYTES = 1000  # back to the name of a value that stands on the lines below it


def lead_in(data: bytes) -> bytes:
    """The end of the data that bears on what follows it."""
    key = data.rfind(b"-----BEGIN ", -LONGEST_BYTES)
    is_open = key >= 0 and data.find(b"-----END ", key) < 0
    return data[min(key if is_open else len(data), max(len(data) - _USUAL_BYTES, 0)) :]
