"""Start and stop the test servers. `.backends/env` says where the ones that were started are."""

import argparse
import secrets
import shutil
import sys
import tempfile
from pathlib import Path

from deploy.backends.cluster import Kubernetes
from deploy.backends.home import make_home
from deploy.backends.kinds import DATABASES, QUEUES
from deploy.backends.programs import BackendError
from deploy.backends.server import Server

STORES = [kind for kind in (DATABASES | QUEUES).values() if kind]
KINDS = {kind.name: kind for kind in STORES} | {Kubernetes.name: Kubernetes}
STATE = Path(__file__).parents[2] / ".backends"
HOME = STATE / "servers"  # a link to a temporary folder, as `nobody` may not reach the checkout


def _new_home() -> None:
    home = Path(tempfile.mkdtemp(prefix="auwai-backends-"))
    # Characters that a URL must escape, so that every test checks their decoding.
    make_home(home, f"p@ss/w:rd%{secrets.token_hex(8)}")
    STATE.mkdir(exist_ok=True)
    HOME.unlink(missing_ok=True)
    HOME.symlink_to(home)


def _servers(names: list[str]) -> list[Server]:
    return [KINDS[name](HOME.resolve()) for name in names or KINDS]


def _publish() -> None:
    variables = {"BACKENDS_CA_FILE": str(HOME.resolve() / "ca.pem")}
    for server in _servers([]):
        if server.folder.exists():
            variables |= server.variables()
    (STATE / "env").write_text("".join(f"{name}={value}\n" for name, value in variables.items()))


def up(names: list[str]) -> None:
    """Start the servers that are not running: by default, the databases and the brokers."""
    if not HOME.exists():
        _new_home()
    for server in _servers(names or [kind.name for kind in STORES]):
        server.start()
        _publish()
        print(f"{server.name} is up on port {server.port()}", flush=True)


def stop(names: list[str]) -> None:
    """Stop servers, keeping their data and ports for the next `up`."""
    if HOME.exists():
        for server in _servers(names):
            server.stop()


def down(names: list[str]) -> None:
    """Stop servers and delete their data."""
    stop(names)
    if not names:
        shutil.rmtree(HOME.resolve(), ignore_errors=True)
        shutil.rmtree(STATE, ignore_errors=True)
    elif HOME.exists():
        for server in _servers(names):
            shutil.rmtree(server.folder, ignore_errors=True)
        _publish()


def main() -> None:
    actions = {action.__name__: action for action in (up, stop, down)}
    parser = argparse.ArgumentParser(prog="python -m deploy.backends", description=__doc__)
    parser.add_argument("action", choices=actions)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(KINDS)}")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(KINDS):
        parser.error(f"no server is named {', '.join(unknown)}")
    try:
        actions[arguments.action](arguments.names)
    except BackendError as error:
        sys.exit(f"error: {error}")


main()
