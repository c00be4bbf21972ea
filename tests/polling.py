"""Waiting for a condition that another thread or process makes true."""

import time

TIMEOUT_SECONDS = 30


def wait_until(get_value, timeout_seconds=TIMEOUT_SECONDS):
    """Return the first truthy result of `get_value`, or raise TimeoutError."""
    deadline = time.monotonic() + timeout_seconds
    while not (value := get_value()):
        if time.monotonic() >= deadline:
            raise TimeoutError(f"the condition is still false after {timeout_seconds} s")
        time.sleep(0.05)
    return value
