"""Alters a checkpoint as another version of Scree would have written it."""

import ctypes

from harness import CHECKPOINT, VERSION

# The head's place and checksum; docs/how-to/restart.md has the layout.
CLOSING_BYTES = 16


def xxh3(data, seed):
    function = ctypes.CDLL("libxxhash.so.0").XXH3_64bits_withSeed
    function.argtypes = [ctypes.c_char_p, ctypes.c_size_t, ctypes.c_uint64]
    function.restype = ctypes.c_uint64
    return function(data, len(data), seed)


def rewrite_head(results, version=None, old=b"", new=b""):
    """Its checksum stays right. `old` and `new` must be equally long."""
    assert old in results.files()[CHECKPOINT]
    data = bytearray(results.files()[CHECKPOINT].replace(old, new))
    version = version or int.from_bytes(data[VERSION], "little")
    data[VERSION] = version.to_bytes(8, "little")
    head = data[int.from_bytes(data[-CLOSING_BYTES:-8], "little") : -CLOSING_BYTES]
    data[-8:] = xxh3(bytes(head), seed=version).to_bytes(8, "little")
    (results.folder / CHECKPOINT).write_bytes(data)
