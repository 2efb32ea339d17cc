"""A primary and its asynchronous replica, and the steps by which one takes over from the other."""

import os
import shutil
import signal
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pymysql
import redis

from deploy.backends.brokers import Redis
from deploy.backends.databases import Mariadb, Mysql, Postgres
from deploy.backends.programs import BackendError, run
from deploy.backends.server import ADMIN, Server

_PATIENCE_SECONDS = 120


class Replication(ABC):
    """A switchover is `add_replica`, `demote`, `promote`. With `cut_off` for `demote`, it loses."""

    kind: type[Server]

    def __init__(self, home: Path) -> None:
        self._home, self._numbers = home, count(1)
        self.primary, self.replica = self._new_server(), self._new_server()

    def add_replica(self) -> None:
        """Make a new replica, in place of any former primary, and wait until it follows."""
        _discard(self.replica)
        self.replica = self._new_server()
        self._follow()

    @abstractmethod
    def cut_off(self) -> None:
        """The replica gets nothing more."""

    @abstractmethod
    def demote(self) -> None:
        """Make the primary read-only, and see that the replica has all its writes."""

    def promote(self) -> None:
        self._take_writes()
        self.primary, self.replica = self.replica, self.primary

    def close(self) -> None:
        _discard(self.replica)
        _discard(self.primary)

    @abstractmethod
    def _follow(self) -> None: ...

    @abstractmethod
    def _take_writes(self) -> None: ...

    def _new_server(self) -> Server:
        server = self.kind(self._home, f"-{next(self._numbers)}")
        server.make_folder()
        return server


class PostgresReplication(Replication):
    """Streaming replication. A primary is demoted by a restart as a standby."""

    kind = Postgres

    def cut_off(self) -> None:
        self._sql(self.replica, "ALTER SYSTEM SET primary_conninfo = ''")
        self._sql(self.replica, "SELECT pg_reload_conf()")
        _wait_until(lambda: not self._sql(self.replica, "SELECT pid FROM pg_stat_wal_receiver"))

    def demote(self) -> None:
        self.primary.stop()  # it sends all that it has first
        self._sql(self.replica, "ALTER SYSTEM SET primary_conninfo = ''")
        (self.primary.data / "standby.signal").touch()
        self.primary.start()

    def _follow(self) -> None:
        source, options = self._login(self.primary), ("--checkpoint=fast", "--no-sync", "-R")
        self.replica.run("pg_basebackup", "-d", source, "-D", self.replica.data, *options)
        self.replica.start()
        streaming = "SELECT 1 FROM pg_stat_replication WHERE state = 'streaming'"
        _wait_until(lambda: self._sql(self.primary, streaming))

    def _take_writes(self) -> None:
        self._sql(self.replica, "SELECT pg_promote()")

    def _sql(self, server: Server, statement: str) -> str:
        return server.run("psql", "-XAt", "-c", statement, self._login(server)).strip()

    def _login(self, server: Server) -> str:
        return f"postgresql://postgres:{quote(server.password, safe='')}@127.0.0.1:{server.port()}"


class MysqlReplication(Replication):
    """Replication by GTIDs, onto a copy of the primary's files."""

    kind: type[Mysql] = Mysql
    _options: tuple[str, ...] = ("--gtid-mode=ON", "--enforce-gtid-consistency=ON")
    _position, _wait = "@@global.gtid_executed", "WAIT_FOR_EXECUTED_GTID_SET"
    _start_following: tuple[str, ...] = (
        "CHANGE REPLICATION SOURCE TO SOURCE_HOST = '127.0.0.1', SOURCE_PORT = {port},"
        " SOURCE_USER = '{user}', SOURCE_PASSWORD = '{password}', SOURCE_SSL = 1,"
        " SOURCE_AUTO_POSITION = 1",
    )

    def cut_off(self) -> None:
        self._sql(self.replica, "STOP REPLICA")

    def demote(self) -> None:
        self._sql(self.primary, "SET GLOBAL read_only = 1")
        self._catch_up()

    def _follow(self) -> None:
        (process,) = self.primary.processes()
        os.killpg(process, signal.SIGSTOP)  # as a snapshot of its disk
        try:
            run("cp", "-a", "--sparse=always", self.primary.data, self.replica.data)
        finally:
            os.killpg(process, signal.SIGCONT)
        (self.replica.data / "auto.cnf").unlink(missing_ok=True)  # MySQL's own id
        self.replica.start()
        source = {"port": self.primary.port(), "user": ADMIN, "password": self.primary.password}
        steps = (step.format_map(source) for step in self._start_following)
        self._sql(self.replica, "SET GLOBAL read_only = 1", *steps, "START REPLICA")
        self._catch_up()

    def _take_writes(self) -> None:
        self._sql(self.replica, "STOP REPLICA", "RESET REPLICA ALL", "SET GLOBAL read_only = 0")

    def _catch_up(self) -> None:
        ((position,),) = self._sql(self.primary, f"SELECT {self._position}")
        if self._sql(self.replica, f"SELECT {self._wait}('{position}', {_PATIENCE_SECONDS})")[0][0]:
            status = self._sql(self.replica, "SHOW REPLICA STATUS")
            raise BackendError(f"the replica did not catch up: {status}")

    def _new_server(self) -> Server:
        server = super()._new_server()
        assert isinstance(server, Mysql)
        own = "--log-bin=binlog", "--log-slave-updates", f"--server-id={server.port()}"
        server.binary_log = (*own, *self._options)
        return server

    def _sql(self, server: Server, *statements: str) -> Any:
        """The rows of the last."""
        login = {"user": ADMIN, "password": server.password, "autocommit": True}
        with pymysql.connect(host="127.0.0.1", port=server.port(), **login) as link:
            cursor = link.cursor()
            for statement in statements:
                cursor.execute(statement)
            return cursor.fetchall()


class MariadbReplication(MysqlReplication):
    """The same, in MariaDB's words."""

    kind = Mariadb
    _options = ()
    _position, _wait = "@@gtid_binlog_pos", "MASTER_GTID_WAIT"
    _start_following = (
        "SET GLOBAL gtid_slave_pos = @@gtid_binlog_pos",
        "CHANGE MASTER TO MASTER_HOST = '127.0.0.1', MASTER_PORT = {port}, MASTER_USER = '{user}',"
        " MASTER_PASSWORD = '{password}', MASTER_USE_GTID = slave_pos,"
        " MASTER_SSL_VERIFY_SERVER_CERT = 0",
    )


class RedisReplication(Replication):
    """`REPLICAOF`, and Redis's own `FAILOVER`."""

    kind = Redis

    def cut_off(self) -> None:
        self._take_writes()

    def demote(self) -> None:
        self._command(self.primary, "FAILOVER")
        _wait_until(lambda: self._about(self.primary).get("master_failover_state") == "no-failover")

    def _follow(self) -> None:
        self.replica.start()
        self._command(self.replica, "REPLICAOF", "127.0.0.1", self.primary.port())
        _wait_until(lambda: self._about(self.replica)["master_link_status"] == "up")
        _wait_until(lambda: self._about(self.primary)["slave0"]["state"] == "online")
        # Until it has rewritten its own file, a replica that is killed comes back empty.
        _wait_until(lambda: not self._about(self.replica)["aof_rewrite_in_progress"])

    def _take_writes(self) -> None:
        self._command(self.replica, "REPLICAOF", "NO", "ONE")

    def _about(self, server: Server) -> Any:
        return self._command(server, "INFO")

    def _command(self, server: Server, *words: object) -> Any:
        with redis.Redis("127.0.0.1", server.port(), username=ADMIN, password=server.password) as r:
            return r.execute_command(*words)


REPLICATIONS: dict[type[Server] | None, type[Replication]] = {
    each.kind: each
    for each in (PostgresReplication, MysqlReplication, MariadbReplication, RedisReplication)
}


def _discard(server: Server) -> None:
    server.stop_signal = signal.SIGQUIT if isinstance(server, Postgres) else signal.SIGKILL
    server.stop()
    shutil.rmtree(server.folder, ignore_errors=True)


def _wait_until(is_so: Callable[[], object]) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not is_so():
        if time.monotonic() > deadline:
            raise BackendError("replication did not reach the state that was asked for")
        time.sleep(0.05)
