"""Reading parallel text beside pandas, and how soon a file past the limits is refused."""

import argparse
import gzip
import io
import random
import tracemalloc
import zipfile
from functools import partial

import pandas as pd

from core.data import files
from core.data.exports import to_csv
from core.data.pairs import read_pairs
from core.errors import InputError

from .timing import measure, print_table


def made_up_pairs(count: int) -> list[tuple[str, str]]:
    """Return `count` pairs of twelve random words a side, the same ones each time."""
    generator = random.Random(0)
    words = ["".join(generator.choices("aeiónltchz", k=6)) for _ in range(5000)]
    sentences = (" ".join(generator.choices(words, k=12)) for _ in range(2 * count))
    return [(source, f"Sí, {next(sentences)}.") for source in sentences]


def workbook(part: str, content: bytes) -> bytes:
    """Return a zip archive with one `part` of an xlsx workbook."""
    book = io.BytesIO()
    with zipfile.ZipFile(book, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(part, content)
    return book.getvalue()


def oversized() -> dict[str, bytes]:
    """Return a file past each limit, by the name of that limit."""
    row = b"<row><c><v>1</v></c><c><v>2</v></c></row>"
    header = b"nahuatl,spanish\n"
    return {
        "size": b"a" * (files.MAX_BYTES + 1),
        "rows": header + b"a,b\n" * (files.MAX_BYTES // 5),
        "cells": header + (b"a," * 499 + b"\n") * (files.MAX_BYTES // 1100),
        "padded cells": header[:-1] + b",x" * 998 + b"\n" + b"a,b\n" * files.MAX_ROWS,
        "JSON records": b"[" + b'{"nahuatl": "a", "spanish": "b"},' * 3_000_000 + b"{}]",
        "workbook rows": workbook("xl/worksheets/sheet1.xml", row * (files.MAX_ROWS + 1)),
        "nesting": b"[" * 1_000_000,
        "unpacked size": workbook("xl/sharedStrings.xml", bytes(files.MAX_UNPACKED_BYTES + 1)),
        "size out of gzip": gzip.compress(bytes(files.MAX_BYTES + 1), compresslevel=1),
        "Parquet rows": pd.DataFrame({"nahuatl": ["a"] * (files.MAX_ROWS + 1)}).to_parquet(),
        "XML elements": b"<tmx>" + b"<tu/>" * files.MAX_XML_ELEMENTS + b"</tmx>",
    }


def refuse(content: bytes) -> None:
    """Read `content`, and fail unless it is refused."""
    try:
        read_pairs(("upload", content))
    except InputError:
        return
    raise AssertionError("a file past the limits was accepted")


def main() -> None:
    """Print a table of reading times, and a table of what each refusal costs."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=200_000)
    pairs = made_up_pairs(parser.parse_args().pairs)
    content = to_csv(["nahuatl", "spanish"], pairs).encode()
    once = partial(measure, repeats=1, warm_up=0)
    peer = once(lambda: pd.read_csv(io.BytesIO(content), engine="python", na_filter=False)).cpu
    ours = once(lambda: read_pairs(("upload", content))).cpu
    rows = [
        ("pandas.read_csv, Python engine", peer, "1"),
        (f"read_pairs, {len(pairs):,} pairs", ours, f"{ours / peer:.1f}"),
    ]
    print_table(["Task", "CPU seconds", "Times pandas"], rows)
    refusals = []
    for limit, upload in oversized().items():
        seconds = once(partial(refuse, upload)).cpu
        tracemalloc.start()
        refuse(upload)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        refusals.append((limit, f"{len(upload) / 1e6:.1f}", seconds, f"{peak / 1e6:.0f}"))
    print_table(["Refused for its", "File, MB", "CPU seconds", "Further memory, MB"], refusals)


if __name__ == "__main__":
    main()
