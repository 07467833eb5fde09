"""Ctrl-C that cannot crash a kernel.

Numba runs Python code to hand back a kernel's result, and does not survive an exception there. That
is just where a Ctrl-C pressed during the kernel would be raised.
"""

import _thread
import signal
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

_FRAGILE_MODULE = "numba.core.serialize"
_DELAY = 0.005


@contextmanager
def safe_interrupts() -> Iterator[None]:
    """Within the block, a Ctrl-C that comes at such a moment is sent again a little later."""
    main = threading.current_thread() is threading.main_thread()
    usual = signal.getsignal(signal.SIGINT)
    if not (main and callable(usual)):
        yield
        return
    resends: list[threading.Timer] = []

    def handle(number: int, frame: FrameType | None) -> None:
        callers = (caller for caller, _ in traceback.walk_stack(frame))
        if any(caller.f_globals.get("__name__") == _FRAGILE_MODULE for caller in callers):
            resends.append(threading.Timer(_DELAY, _thread.interrupt_main))
            resends[-1].start()
        else:
            usual(number, frame)

    signal.signal(signal.SIGINT, handle)
    try:
        yield
        for resend in resends:
            resend.join()
    finally:
        signal.signal(signal.SIGINT, usual)
