"""The memory of processes, as Linux reports it."""

import re
import subprocess
import time
from contextlib import suppress
from pathlib import Path


def peak_megabytes(process: subprocess.Popen[bytes]) -> float:
    """The largest sum of resident sizes, of the process and its descendants, until it ends."""
    peak = 0
    while process.poll() is None:
        peak = max(peak, _resident_kilobytes(process.pid))
        time.sleep(0.05)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return peak * 1024 / 1e6


def _resident_kilobytes(pid: int) -> int:
    with suppress(OSError):  # it has just ended
        own = re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return sum(map(int, own)) + sum(_resident_kilobytes(int(child)) for child in children)
    return 0


def high_water_megabytes(pid: int) -> float:
    """The most that a running process has had resident."""
    (kilobytes,) = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(kilobytes) * 1024 / 1e6
