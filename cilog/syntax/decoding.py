"""Turns bytes into text, for files and pipes alike."""

import codecs

LEGACY = "cp1252"  # for text that is not UTF-8, and shows no other encoding
ENOUGH_TO_TELL = 4  # bytes, of a stream
_SAMPLE = 4096
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


def evident_encoding(data: bytes) -> str | None:
    """Return the encoding that a byte order mark or zero bytes give away, if any."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    # A program is mostly ASCII, so in UTF-16 every other byte is mostly zero.
    sample = data[:_SAMPLE]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) // 4 and min(even, odd) <= max(even, odd) // 10:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def decoded(data: bytes, encoding: str | None = None) -> tuple[str, int | None]:
    """Return the text, and the first byte that was not UTF-8 if it was read as LEGACY instead.

    If an encoding is given and does not fit, raise UnicodeDecodeError.
    """
    try:
        return data.decode(encoding or "utf-8"), None
    except UnicodeDecodeError as error:
        if encoding:
            raise
        return data.decode(LEGACY, errors="replace"), error.start


def stream_decoder(start: bytes) -> codecs.IncrementalDecoder:
    """Return a decoder for a stream that starts so. Give each of its lines to `finished_line`."""
    encoding = evident_encoding(start)
    if encoding and not encoding.startswith("utf-8"):
        return codecs.getincrementaldecoder(encoding)("replace")
    return codecs.getincrementaldecoder("utf-8")("surrogateescape")


def finished_line(line: str) -> str:
    """A stream cannot wait for its end, so each line is taken to be UTF-8, or not, by itself."""
    return decoded(line.removeprefix("\ufeff").encode("utf-8", "surrogateescape"))[0]
