"""Finding the keys of results and the addresses of blobs in data of any shape."""

from collections.abc import Iterable, Iterator

import zstandard

LENGTH = 32
LONGEST_RUN = 4 * LENGTH  # more hex digits in a row than this are no address with its neighbors
_MASK = bytes(byte in b"0123456789abcdef" for byte in range(256))
_WHOLE = b"\1" * LENGTH


def addresses_in(data: bytes) -> set[str]:
    """All that look like one. A regular expression would take ten times as long."""
    mask, found, end = data.translate(_MASK) + b"\0", set(), 0
    while (start := mask.find(_WHOLE, end)) >= 0:
        end = mask.find(b"\0", start + LENGTH)
        found.add(data[start:end])
    return {
        run[at : at + LENGTH].decode()
        for run in found
        if len(run) <= LONGEST_RUN
        for at in range(len(run) - LENGTH + 1)
    }


def addresses_in_row(row: Iterable[object]) -> Iterator[str]:
    """Raises ZstdError if a compressed value is damaged."""
    for value in row:
        if isinstance(value, bytes):
            yield from addresses_in(unpacked(value))
        elif value is not None and not isinstance(value, int | float):
            yield from addresses_in(str(value).encode())


def unpacked(value: bytes) -> bytes:
    if not value.startswith(zstandard.FRAME_HEADER):
        return value
    stream = zstandard.ZstdDecompressor().decompressobj()  # which needs no size in the header
    data = stream.decompress(value)
    if not stream.eof:
        raise zstandard.ZstdError("it is cut off")
    return data
