"""Columns as a pandas or polars frame."""

from importlib.util import find_spec
from typing import Any, Literal, TypeAlias

from mdlframe.errors import MdlframeError
from mdlframe.results.files import Columns

Backend: TypeAlias = Literal["pandas", "polars"]

_BACKENDS: tuple[Backend, ...] = ("pandas", "polars")


def as_frame(columns: Columns, backend: Backend | None) -> Any:
    """A frame of `backend`, or else of the first of pandas and polars that is installed."""
    import narwhals

    wanted = (backend,) if backend else _BACKENDS
    for name in wanted:
        if find_spec(name):
            return narwhals.from_dict(dict(columns), backend=name).to_native()
    raise MdlframeError(f"a frame needs {' or '.join(wanted)}; try: pip install {wanted[0]}")
