"""Reads and edits checkpoints and shards, by the format in docs/long-renders.md."""

import ctypes
import json
import zlib


def parts_of(path):
    """The first line, the header and the data of a file whose checksum is right."""
    content = path.read_bytes()
    assert zlib.crc32(content[:-4]) == int.from_bytes(content[-4:], "little")
    kind, header, data = content[:-4].split(b"\n", 2)
    return kind, json.loads(header), data


def header_of(path):
    return parts_of(path)[1]


def edit_header(path, **keys):
    kind, header, data = parts_of(path)
    content = b"\n".join([kind, json.dumps(header | keys).encode(), data])
    path.write_bytes(content + zlib.crc32(content).to_bytes(4, "little"))


def digest_of(content, file_format=2):
    """A file's entry in a job."""
    if file_format == 1:
        return f"crc32 {zlib.crc32(content):08x} of {len(content)} bytes"
    xxh3 = ctypes.CDLL("libxxhash.so.0").XXH3_64bits
    xxh3.restype = ctypes.c_uint64
    return f"xxh3 {xxh3(content, ctypes.c_size_t(len(content))):016x} of {len(content)} bytes"


def flip_a_bit(content):
    at = len(content) * 3 // 4
    return content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :]


DAMAGE = {
    "a bit": flip_a_bit,
    "cut": lambda content: content[:-100],
    "stump": lambda content: content[:9],
    "empty": lambda _: b"",
    "longer": lambda content: content + b"\0",
    "zeros": lambda content: bytes(len(content)),
}
