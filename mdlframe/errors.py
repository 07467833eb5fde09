"""The errors that users see as one line, with exit status 2."""


class MdlframeError(Exception):
    """A problem that the user can act on. It names the bad value, the place and the way out."""


class InputError(MdlframeError, ValueError):
    """A file, a frame or an option cannot be used as given."""


class PluginError(MdlframeError):
    """A plugin is unknown, or broke its contract."""
