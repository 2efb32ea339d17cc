"""Installs each host, runs its trial with no network but loopback, and prints the checks."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from platformdirs import user_cache_path

from scripts.hosts.drivers import DRIVERS, Driver
from scripts.hosts.trial import Trial

_ISOLATED = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && "$@"', "sh"]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m scripts.hosts", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=DRIVERS, default=list(DRIVERS))
    parser.add_argument("--keep", type=Path, help="keep each trial's files in this folder")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    programs = {name: _installed(DRIVERS[name]) for name in options.only}
    if not options.isolated:
        if shutil.which("unshare") and subprocess.call([*_ISOLATED, "true"]) == 0:
            again = [sys.executable, "-m", "scripts.hosts", "--isolated", *sys.argv[1:]]
            return subprocess.call([*_ISOLATED, *again])
        print("There is no network namespace to be had, so the hosts can reach the network.")
    return _report(programs, options.keep)


def _report(programs: dict[str, Path], keep: Path | None) -> int:
    failed = []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for name, program in programs.items():
            print(f"{name} ({DRIVERS[name].package})", flush=True)
            checks = Trial(DRIVERS[name], (keep or Path(scratch)).resolve() / name).run(program)
            for check in checks:
                print(
                    f"  {'ok' if check.passed else 'FAIL':5}{check.name:22}{check.detail}".rstrip()
                )
            failed += [name] * any(not check.passed for check in checks)
    print(f"Failed: {', '.join(failed)}." if failed else "Every check passed.")
    return bool(failed)


def _installed(driver: Driver) -> Path:
    folder = user_cache_path("auwai") / "hosts" / driver.package.rpartition("/")[2]
    program = folder / "node_modules/.bin" / driver.program
    if not program.exists():
        quietly = ["--no-audit", "--no-fund", "--loglevel", "error"]
        subprocess.run(["npm", "install", "--prefix", folder, *quietly, driver.package], check=True)
    return program


sys.exit(main())
