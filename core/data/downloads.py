"""Why a download failed, in words that say what to do next."""

import errno
from collections.abc import Iterator
from http import HTTPStatus
from pathlib import Path


def explain_failure(error: BaseException, folder: Path) -> str:
    """Sentences on the `error` of a download into `folder`. The hub and `requests` both fit."""
    for cause in _with_causes(error):
        code = cause.errno if isinstance(cause, OSError) else None
        status = getattr(getattr(cause, "response", None), "status_code", None)
        if code in (errno.ENOSPC, errno.EDQUOT):
            return f"The disk that holds {folder} is full. Make room there, and try again."
        if code in (errno.EACCES, errno.EROFS, errno.ENOTDIR):
            return f"The folder {folder} cannot be written to."
        if status == HTTPStatus.TOO_MANY_REQUESTS:
            return "The server has had too many requests from this network. Wait a few minutes."
        if status is not None:
            return f"The server answered with the error {status}. Try again later."
    return "There is no connection to the server, or it broke. Check the network, and try again."


def _with_causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__
