"""Writes EXR, TIFF and ICC files by their specifications."""

import struct
import zlib

import numpy as np

ACESCG = (0.713, 0.293, 0.165, 0.830, 0.128, 0.044, 0.32168, 0.33767)


def rgb_channels(image, prefix=""):
    return {prefix + name: image[..., i] for i, name in enumerate("RGBA"[: image.shape[2]])}


def exr_of(*parts, corner=(0, 0), display=None, chromaticities=None):
    """A part is its channels by name, or a name and those. A channel smaller than the largest is subsampled."""

    def attribute(name, kind, value):
        return f"{name}\0{kind}\0".encode() + struct.pack("<i", len(value)) + value

    headers, chunks = b"", []
    for number, part in enumerate(parts):
        name, channels = part if len(parts) > 1 else ("", part)
        height, width = max(values.shape for values in channels.values())
        window = (*corner, corner[0] + width - 1, corner[1] + height - 1)
        listed, lines = b"", [b""] * height
        for channel, values in sorted(channels.items()):
            step, is_id = height // len(values), values.dtype == np.uint32
            listed += channel.encode() + b"\0" + struct.pack("<4i", 0 if is_id else 2, 0, step, step)
            for y, row in enumerate(values):
                lines[y * step] += row.astype("<u4" if is_id else "<f4").tobytes()
        headers += b"".join(
            [
                attribute("channels", "chlist", listed + b"\0"),
                attribute("compression", "compression", b"\0"),
                attribute("dataWindow", "box2i", struct.pack("<4i", *window)),
                attribute("displayWindow", "box2i", struct.pack("<4i", *(display or window))),
                attribute("lineOrder", "lineOrder", b"\0"),
                attribute("pixelAspectRatio", "float", struct.pack("<f", 1)),
                attribute("screenWindowCenter", "v2f", bytes(8)),
                attribute("screenWindowWidth", "float", struct.pack("<f", 1)),
            ]
        )
        if chromaticities:
            headers += attribute("chromaticities", "chromaticities", struct.pack("<8f", *chromaticities))
        if name:
            headers += attribute("name", "string", name.encode()) + attribute("type", "string", b"scanlineimage")
            headers += attribute("chunkCount", "int", struct.pack("<i", height))
        headers += b"\0"
        label = struct.pack("<i", number) if name else b""
        chunks += [label + struct.pack("<2i", corner[1] + y, len(line)) + line for y, line in enumerate(lines)]
    start = b"v/1\x01" + (b"\2\x10\0\0" + headers + b"\0" if len(parts) > 1 else b"\2\0\0\0" + headers)
    offsets = len(start) + 8 * len(chunks) + np.cumsum([0, *map(len, chunks[:-1])])
    return start + offsets.astype("<u8").tobytes() + b"".join(chunks)


def tiff_of(pixels, *, order="<", tile=None, planar=False, deflate=False, bits=None, tags=None):
    """In strips of five rows, or in square tiles. `tags` adds or replaces fields, by their numbers."""
    height, width, samples = pixels.shape
    rows, columns = (tile, tile) if tile else (5, width)
    blocks = []
    for plane in np.split(pixels, samples if planar else 1, axis=2):
        padded = np.pad(plane, [(0, -height % rows), (0, -width % columns), (0, 0)]) if tile else plane
        for y in range(0, height, rows):
            for x in range(0, width, columns):
                block = padded[y : y + rows, x : x + columns].astype(pixels.dtype.newbyteorder(order))
                if bits:
                    digits = block.reshape(len(block), -1, 1) >> np.arange(bits)[::-1] & 1
                    block = np.packbits(digits.reshape(len(block), -1), axis=1)
                blocks.append(zlib.compress(block.tobytes()) if deflate else block.tobytes())
    sizes = [len(block) for block in blocks]
    offsets = (8 + np.cumsum([0, *sizes[:-1]])).tolist()
    fields = {
        256: [width],
        257: [height],
        258: [bits or 8 * pixels.itemsize] * samples,
        259: [8 if deflate else 1],
        262: [2 if samples > 2 else 1],
        277: [samples],
        284: [2 if planar else 1],
        339: [{"u": 1, "i": 2, "f": 3}[pixels.dtype.kind]] * samples,
        **({322: [tile], 323: [tile], 324: offsets, 325: sizes} if tile else {273: offsets, 278: [rows], 279: sizes}),
        **(tags or {}),
    }
    body, entries = b"".join(blocks), b""
    for tag, values in sorted(fields.items()):
        packed = struct.pack(f"{order}{len(values)}I", *values)
        if len(values) > 1:
            body, packed = body + packed, struct.pack(order + "I", 8 + len(body))
        entries += struct.pack(order + "HHI", tag, 4, len(values)) + packed
    start = (b"II" if order == "<" else b"MM") + struct.pack(order + "HI", 42, 8 + len(body))
    return start + body + struct.pack(order + "H", len(fields)) + entries + bytes(4)


def adobe_rgb_profile():
    """The colorants and the curve of Adobe RGB (1998)."""

    def xyz(*numbers):
        return struct.pack(">3i", *(round(number * 65536) for number in numbers))

    d50 = xyz(0.9642, 1, 0.8249)
    colorants = {
        b"wtpt": d50,
        b"rXYZ": xyz(0.60974, 0.31111, 0.01947),
        b"gXYZ": xyz(0.20528, 0.62567, 0.06087),
        b"bXYZ": xyz(0.14919, 0.06322, 0.74457),
    }
    tags = {name: b"XYZ \0\0\0\0" + value for name, value in colorants.items()}
    tags |= {name: b"curv" + struct.pack(">IIHH", 0, 1, 563, 0) for name in (b"rTRC", b"gTRC", b"bTRC")}
    table, data = struct.pack(">I", len(tags)), b""
    for name, value in tags.items():
        table += name + struct.pack(">II", 132 + 12 * len(tags) + len(data), len(value))
        data += value
    header = bytes(4) + b"\2\x10\0\0mntrRGB XYZ " + bytes(12) + b"acsp" + bytes(28) + d50 + bytes(48)
    return struct.pack(">I", 128 + len(table) + len(data)) + header + table + data
