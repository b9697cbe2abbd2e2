"""ESRI ASCII grids. GDAL reads a word as 0 and ignores spare numbers, so the text is checked."""

import re
from dataclasses import replace

from terrain.errors import TerrainError, quoted
from terrain.land.imported.reading import Reading, Samples
from terrain.options.kinds import InputFile

_KEYS = rb"ncols|nrows|[xy]ll(?:corner|center)|cellsize|d[xy]|nodata_value"
_HEADER = re.compile(rb"(?:\s*(?:%s)[ \t]+\S+[ \t]*(?=[\r\n]))+" % _KEYS, re.IGNORECASE)
_START = re.compile(rb"(?:\A(?:\xef\xbb\xbf)?|[\r\n])\W*(?=ncols\b|nrows\b)", re.IGNORECASE)
_NUMBERS = re.compile(
    rb"(?:\s*+(?:[-+]?+(?:[0-9]++[.,]?+[0-9]*+|[.,][0-9]++)(?:e[-+]?[0-9]++)?+|-?nan)(?!\S))*+\s*+",
    re.IGNORECASE,
)
_THOUSANDS = re.compile(rb"(?<![0-9])[1-9][0-9]{0,2},[0-9]{3}(?![0-9])")
_DECIMAL_COMMA = re.compile(rb",(?![0-9]{3}\b)|(?:[0-9]{4}|\b0),")
HEADER_BYTES = 4096


def is_ascii_grid(file: InputFile) -> bool:
    return file.suffix in (".asc", ".txt", ".grd", ".csv") and bool(
        _START.search(file.data, 0, HEADER_BYTES)
    )


def read_ascii_grid(file: InputFile, reading: Reading) -> Samples:
    from terrain.land.imported.rasters import read_raster

    data, start = file.data, _START.search(file.data)
    assert start
    header = _HEADER.match(data, start.end())
    words = header[0].lower().split() if header else []
    stated = dict(zip(words[::2], words[1::2], strict=True))
    if not header or not all(stated.get(key, b"").isdigit() for key in (b"ncols", b"nrows")):
        raise TerrainError(f"{file.name} must begin with lines such as: ncols 65, nrows 65.")
    for place in header.span(), (header.end(), len(data)):
        _check_numbers(file, *place, is_header=place[0] == header.start())
    shape = int(stated[b"nrows"]), int(stated[b"ncols"])
    reading.part(file.name, shape)
    lines = data[header.end() :].splitlines()
    if (count := sum(len(line.split()) for line in lines)) != shape[0] * shape[1]:
        raise TerrainError(
            f"{file.name} holds {count} heights, but its ncols and nrows make "
            f"{shape[0] * shape[1]}."
        )
    head = [b"%s %s" % pair for pair in stated.items()]
    clean = b"\n ".join([b"\n".join(head), *filter(bytes.strip, lines)]).replace(b",", b".")
    del lines
    return read_raster(replace(file, data=clean + b"\n"), reading)


def _check_numbers(file: InputFile, start: int, stop: int, *, is_header: bool) -> None:
    text = file.data[start:stop]
    if is_header:
        text = re.sub(_KEYS, lambda key: b" " * len(key[0]), text, flags=re.IGNORECASE)
    numbers = _NUMBERS.match(text)
    place, fault = numbers.end() if numbers else 0, "is not a number"
    if place == len(text):
        marked = _THOUSANDS.search(text) if b"," in text else None
        if not marked or _DECIMAL_COMMA.search(file.data):
            return
        place, fault = marked.start(), "has a mark that could be for thousands or decimals"
    line = len(file.data[: start + place + 1].splitlines())
    word = text[place : place + 100].split()[0].decode(errors="replace")
    raise TerrainError(
        f"{file.name}, line {line}: {quoted(word)} {fault}; an ASCII grid has plain numbers "
        "with spaces between."
    )
