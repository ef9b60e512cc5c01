"""Files packed with gzip."""

import gzip
import io
import zlib

from ...errors import InputError
from ..files import MAX_BYTES, Upload, check_limit, limit_in_force


def unpacked(file: Upload) -> Upload:
    """Return `file` unpacked if it is gzip, or else as it is. Unpacking stops at the size limit."""
    if not file.content.startswith(b"\x1f\x8b"):
        return file
    most_bytes = limit_in_force(MAX_BYTES, "bytes when unpacked")
    try:
        content = gzip.GzipFile(fileobj=io.BytesIO(file.content)).read(most_bytes + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{file.name} is a gzip file that is damaged or cut short.") from error
    check_limit(file.name, len(content), MAX_BYTES, "bytes when unpacked")
    return Upload(file.name, content)
