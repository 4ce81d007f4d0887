"""Unpacks a zip archive, and finds its model."""

import contextlib
import os
import zipfile
import zlib
from pathlib import Path

from importer.reply import BadFile, Json, Request, index_of, listed

ENTRY_LIMIT = 100_000
UTF8_FLAG = 1 << 11
USD_LAYERS = (".usd", ".usda", ".usdc")


def read(request: Request) -> Json:
    root = request.folder / "unpacked"
    room = _unpack(request.path, root, room_for(request.path))
    if not _models_in(root, request):  # Sites wrap their authors' archives in another.
        for inner in sorted(path for path in root.rglob("*") if path.suffix.lower() == ".zip" and path.is_file()):
            room = _unpack(inner, inner.with_name(f"{inner.name}.d"), room)
    models = _without_layers(_models_in(root, request))
    names = [str(path.relative_to(root)) for path in models]
    if not models:
        files = sorted(str(path.relative_to(root)) for path in root.rglob("*") if path.is_file())
        raise BadFile(
            "the archive holds no model",
            f"it has {listed(files, 8)}; unpack any archive among them that is not a zip" if files else "",
        )
    wanted = request.choices.get("scene")
    is_chosen = wanted is not None and (len(models) > 1 or wanted in (names[0], models[0].name))
    if len(models) > 1 and not is_chosen:
        raise BadFile(
            f"the archive holds {len(models)} models: {listed(names)}", "choose one with --scene NAME, or the key scene"
        )
    index = 0
    if wanted is not None and is_chosen:
        short = [path.name for path in models]
        index = short.index(wanted) if short.count(wanted) == 1 else index_of(wanted, names, "model")
    return {"unpacked": root, "model": models[index], "is_chosen": is_chosen}


def room_for(path: Path) -> int:
    """The bytes that an archive may unpack to."""
    return max(1 << 30, 64 * path.stat().st_size)


def checked_entries(path: Path, room: int) -> list[zipfile.ZipInfo]:
    """`zipfile` gives no more bytes of an entry than it declares."""
    try:
        with zipfile.ZipFile(path) as archive:
            entries = archive.infolist()
    except zipfile.BadZipFile:
        raise BadFile("the file is cut short, or is not a zip archive", "copy or download it again") from None
    if len(entries) > ENTRY_LIMIT:
        raise BadFile(f"the archive has more than the limit of {ENTRY_LIMIT} files")
    if sum(entry.file_size for entry in entries) > room:
        raise BadFile(f"the archive unpacks to more than the limit of {room} bytes")
    if any(entry.flag_bits & 1 for entry in entries):
        raise BadFile("the archive needs a password", "unpack it, and give the model that is inside")
    return entries


def _unpack(path: Path, folder: Path, room: int) -> int:
    """Gives the room that is left. `extract` keeps every name within the folder, and makes no links."""
    entries = checked_entries(path, room)
    folder.mkdir()
    with zipfile.ZipFile(path) as archive:
        for entry in entries:
            if not entry.flag_bits & UTF8_FLAG:  # macOS writes UTF-8 without saying so.
                with contextlib.suppress(UnicodeError):
                    entry.filename = entry.filename.encode("cp437").decode()
            entry.filename = entry.filename.replace("\\", "/")
            if "__MACOSX" in Path(entry.filename).parts or Path(entry.filename).name.startswith("._"):
                continue
            try:
                archive.extract(entry, folder)
            except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError) as error:
                cause = getattr(error, "strerror", None) or error
                raise BadFile(f'"{entry.filename}" cannot be unpacked: {cause}') from None
    return room - sum(entry.file_size for entry in entries)


def _models_in(root: Path, request: Request) -> list[Path]:
    extensions = tuple(each + gz for each in request.extensions if each != ".zip" for gz in ("", ".gz"))
    return sorted(path for path in root.rglob("*") if path.name.lower().endswith(extensions) and path.is_file())


def _without_layers(models: list[Path]) -> list[Path]:
    """Leaves out the USD layers that others refer to."""
    layers = [path for path in models if path.suffix.lower() in USD_LAYERS]
    if len(layers) < 2:
        return models
    from pxr import Sdf

    named = set()
    for path in layers:
        if layer := Sdf.Layer.FindOrOpen(str(path)):
            named |= {os.path.normpath(path.parent / name) for name in layer.GetCompositionAssetDependencies()}
    return [path for path in models if str(path) not in named] or models
