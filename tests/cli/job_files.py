"""Reads and edits checkpoints and shards, by the format in docs/long-renders.md."""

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
