"""The errors that the project raises on purpose. Each message is one line that names the cause."""


class ShowWorkError(Exception):
    """Something that a person can understand and fix."""


class InputError(ShowWorkError):
    """A text, file or setting that cannot be used as given."""


class ArtefactError(ShowWorkError):
    """A stored model or run that is missing, damaged, stale or too new."""


class DataError(ShowWorkError):
    """A public data set that is not downloaded, or could not be."""


class ModelUnavailableError(ShowWorkError):
    """A model that cannot be downloaded or prepared, or that a shared app does not run."""


class BusyError(ShowWorkError):
    """Work that found its queue full. The same call may succeed later."""
