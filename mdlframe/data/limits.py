"""How much input is accepted. `docs/input.md` states the same figures."""

from mdlframe.errors import InputError

MAX_BYTES = 4 * 2**30
MAX_ROWS = 100_000_000
MAX_ITEMS = 5_000_000
MAX_CELL = 1_000_000


def check_bytes(count: int) -> None:
    if count > MAX_BYTES:
        raise InputError(f"it holds more than the limit of {MAX_BYTES:,} bytes; use a sample")


def check_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise InputError(f"{count:,} rows are more than the limit of {MAX_ROWS:,}; use a sample")


def check_items(count: int) -> None:
    if count > MAX_ITEMS:
        raise InputError(
            f"{count:,} different items are more than the limit of {MAX_ITEMS:,}; "
            "leave out ids and free text with --ignore"
        )


def long_cell(where: str) -> InputError:
    return InputError(
        f"{where} has a cell of more than the limit of {MAX_CELL:,} characters; "
        "look for a quote that is never closed, or name the separator with --separator"
    )
