"""Installs the servers' programs, once for each machine."""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Callable
from pathlib import Path

IS_ROOT = os.getuid() == 0
# Root runs the servers as `nobody`, who cannot enter root's home.
CACHE = (Path("/var/cache") if IS_ROOT else Path.home() / ".cache") / "auwai-backends"


class BackendError(Exception):
    """A server could not be installed, started or stopped."""


def run(*command: str | Path, stdin: str = "", cwd: Path | None = None) -> str:
    try:
        done = subprocess.run(command, input=stdin, cwd=cwd, capture_output=True, text=True)
    except FileNotFoundError:
        raise BackendError(f"{command[0]} is not on the PATH; install it first") from None
    if done.returncode:
        output = (done.stdout + done.stderr)[-2000:]
        raise BackendError(f"{shlex.join(map(str, command))} failed:\n{output}")
    return done.stdout


def from_conda(package: str, *others: str) -> Path:
    create = ("micromamba", "create", "--yes", "--channel", "conda-forge", "--prefix")
    return _installed(package, lambda prefix: run(*create, prefix, package, *others))


def noida_db() -> Path:
    """The wheel's binary, without the launcher, which only the wheel's owner can run."""
    package = "noida-db==0.2.3"

    def install(prefix: Path) -> None:
        run(sys.executable, "-m", "venv", prefix)
        run(prefix / "bin/pip", "install", package)
        binary = next(prefix.glob("lib/*/site-packages/noida_db/noida-db"))
        binary.replace(prefix / "bin/noida-db").chmod(0o755)

    return _installed(package, install)


def mariadb() -> Path:
    """Debian 13's MariaDB, unpacked and run on its own libraries, so any Debian can run it."""

    def install(prefix: Path) -> None:
        tree = prefix / "tree"
        (prefix / "bin").mkdir(parents=True)
        packages = "--include=mariadb-server,mariadb-client"
        run("mmdebstrap", "--variant=extract", packages, "trixie", tree, debian_mirror())
        libraries = tree / "usr/lib" / sysconfig.get_config_var("MULTIARCH")
        loader = [next(libraries.glob("ld-linux*")), "--library-path", libraries]
        for program in ("sbin/mariadbd", "bin/my_print_defaults", "bin/resolveip", "bin/mariadb"):
            wrapper = prefix / "bin" / Path(program).name
            command = shlex.join(map(str, [*loader, tree / "usr" / program]))
            wrapper.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
            wrapper.chmod(0o755)
        (prefix / "sbin").symlink_to("bin")
        for linked in ("share", "lib", "bin/mariadb-install-db"):
            (prefix / linked).symlink_to(tree / "usr" / linked)

    return _installed("mariadb=11", install)


def debian_mirror() -> str:
    """The archive that this machine's own apt sources use."""
    wanted = ("Label: Debian", "Identifier: Packages")
    mirrors = run("apt-get", "indextargets", "--format", "$(REPO_URI)", *wanted).split()
    if not mirrors:
        raise BackendError("MariaDB comes from Debian's archive, and apt has no list of it")
    return mirrors[0]


def _installed(package: str, install: Callable[[Path], object]) -> Path:
    prefix = CACHE / "-".join(filter(None, package.split("=")))
    finished = prefix / ".installed"
    if not finished.exists():
        print(f"installing {package} in {prefix}", flush=True)
        shutil.rmtree(prefix, ignore_errors=True)
        CACHE.mkdir(parents=True, exist_ok=True)
        install(prefix)
        finished.touch()
    return prefix
