"""The databases. Each has an ordinary user who owns one database, and offers TLS."""

import signal
from collections.abc import Sequence
from pathlib import Path

from deploy.backends import programs
from deploy.backends.server import ADMIN, USER, Server


class Postgres(Server):
    name = "postgres"
    stop_signal = signal.SIGINT  # on SIGTERM it waits for its clients to leave

    def programs(self) -> Path:
        return programs.from_conda("postgresql=16")

    def launch(self) -> None:
        if not self.data.exists():
            login = "--auth=scram-sha-256", f"--pwfile={self.folder.parent / 'password'}"
            self.run("initdb", "--locale=C.UTF-8", "--username=postgres", *login, self.data)
            accounts = (
                f"CREATE ROLE {USER} LOGIN PASSWORD '{self.password}'\n"
                f"CREATE DATABASE {USER} OWNER {USER}\n"
            )
            self.run("postgres", "--single", "-D", self.data, "postgres", stdin=accounts)
        self.spawn(
            "postgres",
            *("-D", self.data, "-h", "127.0.0.1", "-p", str(self.port()), "-k", self.folder),
            *("--ssl=on", f"--ssl-cert-file={self.certificate}", f"--ssl-key-file={self.key}"),
        )

    def is_ready(self) -> bool:
        status = self.data / "postmaster.pid"
        return super().is_ready() and "ready" in status.read_text()

    def variables(self) -> dict[str, str]:
        return {"POSTGRES_URL": self.url("postgresql", USER)}


class Pgbouncer(Server):
    """Debian's PgBouncer, with one session in each pool, so that all clients share it."""

    name = "pgbouncer"
    pooled_port: int

    def programs(self) -> Path:
        return Path("/usr")

    def launch(self) -> None:
        config, users = self.folder / "pgbouncer.ini", self.folder / "users"
        users.write_text(f'"{USER}" "{self.password}"\n')
        target = f"host=127.0.0.1 port={self.pooled_port} dbname={USER} pool_size=1"
        config.write_text(f"""
[databases]
transaction = {target} pool_mode=transaction
statement = {target} pool_mode=statement
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {self.port()}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = {users}
""")
        self.spawn("../sbin/pgbouncer", config)

    def variables(self) -> dict[str, str]:
        return {"POSTGRES_URL": self.url("postgresql", "transaction")}


class Mysql(Server):
    name = "mysql"
    binary_log: Sequence[str] = ("--skip-log-bin",)

    def programs(self) -> Path:
        return programs.from_conda("mysql-server=8.4")

    def launch(self) -> None:
        if not self.data.exists():
            self.run("mysqld", "--no-defaults", "--initialize", f"--datadir={self.data}")
        self.spawn("mysqld", *self._options(), "--mysqlx=OFF")

    def _options(self) -> list[str]:
        accounts = self.folder / "accounts.sql"
        accounts.write_text(
            "SET NAMES utf8mb4, sql_log_bin = 0;\n"
            f"CREATE DATABASE IF NOT EXISTS {USER};\n"
            f"CREATE USER IF NOT EXISTS {USER} IDENTIFIED BY '{self.password}';\n"
            f"GRANT ALL ON {USER}.* TO {USER};\n"
            f"CREATE USER IF NOT EXISTS {ADMIN} IDENTIFIED BY '{self.password}';\n"
            f"GRANT ALL ON *.* TO {ADMIN};\n"
        )
        return [
            "--no-defaults",
            f"--basedir={self.programs()}",
            f"--datadir={self.data}",
            f"--init-file={accounts}",
            f"--socket={self.folder / 'socket'}",
            "--bind-address=127.0.0.1",
            f"--port={self.port()}",
            f"--ssl-cert={self.certificate}",
            f"--ssl-key={self.key}",
            "--skip-name-resolve",
            *self.binary_log,
        ]

    def is_ready(self) -> bool:
        """The port opens before the accounts are made, but the greeting comes after."""
        return self.greets(b"")

    def variables(self) -> dict[str, str]:
        return {f"{self.name.upper()}_URL": self.url(self.name, USER)}


class Mariadb(Mysql):
    name = "mariadb"

    def programs(self) -> Path:
        return programs.mariadb()

    def launch(self) -> None:
        if not self.data.exists():
            places = f"--basedir={self.programs()}", f"--datadir={self.data}"
            self.run("mariadb-install-db", "--no-defaults", *places, "--skip-test-db")
        self.spawn("mariadbd", *self._options())
