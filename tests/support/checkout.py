"""A folder of code, and `auwai` run in it as a real process."""

import json
import os
import shlex
import sqlite3
import subprocess
from contextlib import closing

from scripts.forking import Forked, can_fork
from scripts.service import AUWAI

AUTH = '''\
"""Signing in."""

import hashlib
from store import users

LOCKOUT = 5


def login(user, password: str) -> bool:
    """Check a password."""
    record = users.get(user)
    if record is None:
        return False
    return record.digest == hashlib.sha256(password.encode()).hexdigest()


def logout(session):
    session.tokens.clear()
    return None


class Throttle:
    """Counts failed attempts."""

    def allow(self, user):
        attempts = self.failures.get(user, 0)
        return attempts < LOCKOUT
'''

SAMPLE = {
    "src/auth.py": AUTH,
    "src/store.py": "users = {}\n\n\ndef save(user):\n    users[user.name] = user\n",
    "web/cart.ts": "/** Adds up a cart. */\nexport function total(items: Item[]): number {\n"
    "  return items.reduce((sum, item) => sum + item.price, 0);\n}\n",
    "README.md": "# Shop\n\nIt sells things.\n\n## Running\n\nStart the server.\n",
}


def functions(count, lines=6, prefix="step"):
    """A Python module of `count` functions, each different from all the others."""
    return "".join(
        f"def {prefix}_{n}(value):\n"
        + "".join(f"    value = value * {n} + {line}  # {prefix}\n" for line in range(lines))
        + "    return value\n\n\n"
        for n in range(count)
    )


def clean_environment(home):
    home.mkdir(exist_ok=True)
    identity = {
        f"GIT_{who}_{what}": "test" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")
    }
    kept = {name: os.environ[name] for name in ("PATH", "LD_PRELOAD") if name in os.environ}
    return {**kept, "HOME": str(home), "GIT_CONFIG_NOSYSTEM": "1", **identity}


class Checkout:
    def __init__(self, root, environment):
        root.mkdir(parents=True, exist_ok=True)
        self.root = root
        self.environment = environment

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())

    def write_all(self, files):
        for path, content in files.items():
            self.write(path, content)

    def edit(self, path, old, new):
        text = (self.root / path).read_text()
        assert old in text
        self.write(path, text.replace(old, new, 1))

    def git(self, *arguments):
        options = {"cwd": self.root, "env": self.environment, "text": True}
        return subprocess.check_output(["git", *map(str, arguments)], **options).strip()

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "change")
        return self.git("rev-parse", "HEAD")

    def start(self, *arguments, cwd=".", env=None, **streams):
        return subprocess.Popen(
            [*AUWAI, *map(str, arguments)],
            cwd=self.root / cwd,
            env=self.environment | (env or {}),
            **{"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
            | streams,
        )

    def _run_to_end(self, arguments, stdin, cwd=".", env=None, **streams):
        variables = self.environment | (env or {})
        if not streams and can_fork(variables):
            return Forked([*map(str, arguments)], self.root / cwd, variables).finish(stdin)
        with self.start(*arguments, cwd=cwd, env=env, **streams) as process:
            out, err = process.communicate(stdin, timeout=300)
        return process.returncode, out.decode(), err.decode()

    def run(self, *arguments, status=0, stdin="", **options):
        ended = self._run_to_end(arguments, stdin.encode(), **options)
        result = subprocess.CompletedProcess(arguments, *ended)
        assert "Traceback" not in result.stderr, result.stderr
        assert result.returncode == status, result.stderr + result.stdout
        return result

    def json(self, *arguments, **options):
        return json.loads(self.run("--json", *arguments, **options).stdout)

    def follow(self, command, **options):
        """Run a command that auwai has suggested."""
        program, *arguments = shlex.split(command)
        assert program == "auwai"
        return self.run(*arguments, **options)

    def error(self, *arguments, status=1, **options):
        """The one line that a failed command prints."""
        result = self.run(*arguments, status=status, **options)
        assert result.stdout == ""
        (message,) = result.stderr.splitlines()
        return message

    def chunk_ids(self, *path):
        return [chunk["chunk_id"] for chunk in self.json("chunks", *path)["chunks"]]

    def findings(self):
        return self.json("findings", "list")["findings"]

    def facts(self, *arguments):
        return self.json("facts", "search", *arguments)["facts"]

    def sql(self, statement, *values):
        with closing(sqlite3.connect(self.root / ".auwai/auwai.sqlite")) as link, link:
            return link.execute(statement, values).fetchall()
