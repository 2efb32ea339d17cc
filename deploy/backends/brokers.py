"""The brokers. Redis and RabbitMQ offer TLS on a second port."""

from pathlib import Path
from urllib.parse import urlencode

from deploy.backends import programs
from deploy.backends.server import ADMIN, USER, Server, hand_over


class Redis(Server):
    name = "redis"

    def programs(self) -> Path:
        return programs.from_conda("redis-server=7.4")

    def launch(self) -> None:
        config = self.folder / "redis.conf"
        config.write_text(f"""
bind 127.0.0.1
port {self.port()}
tls-port {self.port("tls")}
tls-cert-file {self.certificate}
tls-key-file {self.key}
tls-auth-clients no
# It keeps its rights, because Redis replays the append-only file with them.
user default off allkeys +@all
user {USER} on ">{self.password}" allkeys allchannels +@all -@admin
user {ADMIN} on ">{self.password}" allkeys allchannels +@all
masteruser {ADMIN}
masterauth "{self.password}"
repl-diskless-sync-delay 0
appendonly yes
appendfsync always
save ""
""")
        self.spawn("redis-server", config)

    def variables(self) -> dict[str, str]:
        return {
            "REDIS_URL": self.url("redis", "0"),
            "REDIS_TLS_URL": self.url("rediss", "0", "tls"),
        }


class Sentinel(Redis):
    """A Redis Sentinel with a password, which knows the server on `watched_port` as `jobs`."""

    name = "sentinel"
    watched_port: int

    def launch(self) -> None:
        config = self.folder / "sentinel.conf"
        config.write_text(f"""
bind 127.0.0.1
port {self.port()}
requirepass "{self.password}"
sentinel monitor jobs 127.0.0.1 {self.watched_port} 1
sentinel auth-user jobs {ADMIN}
sentinel auth-pass jobs "{self.password}"
sentinel down-after-milliseconds jobs 2000
sentinel failover-timeout jobs 5000
""")
        hand_over(config)  # it keeps its state there
        self.spawn("redis-server", config, "--sentinel")

    def variables(self) -> dict[str, str]:
        login = urlencode({"sentinel_password": self.password})
        return {"REDIS_URL": self.url("redis+sentinel", f"jobs?{login}")}


class Rabbitmq(Server):
    name = "rabbitmq"

    def programs(self) -> Path:
        return programs.from_conda("rabbitmq-server=4")

    def launch(self) -> None:
        config = self.folder / "rabbitmq.conf"
        config.write_text(f"""
listeners.tcp.1 = 127.0.0.1:{self.port()}
listeners.ssl.1 = 127.0.0.1:{self.port("tls")}
ssl_options.cacertfile = {self.ca}
ssl_options.certfile = {self.certificate}
ssl_options.keyfile = {self.key}
ssl_options.verify = verify_none
distribution.listener.interface = 127.0.0.1
default_user = {USER}
default_pass = '{self.password}'
""")
        port_mapper = {"ERL_EPMD_ADDRESS": "127.0.0.1", "ERL_EPMD_PORT": str(self.port("epmd"))}
        self.spawn("epmd", **port_mapper)
        self.spawn(
            "rabbitmq-server",
            **port_mapper,
            LANG="C.UTF-8",
            RABBITMQ_NODENAME="auwai@localhost",
            RABBITMQ_DIST_PORT=str(self.port("distribution")),
            RABBITMQ_CONFIG_FILE=str(config),
            RABBITMQ_ENABLED_PLUGINS_FILE=str(self.folder / "plugins"),
            RABBITMQ_MNESIA_BASE=str(self.data),
            RABBITMQ_LOG_BASE=str(self.folder),
            RABBITMQ_LOGS="-",
            # Erlang's idle schedulers spin by default, which starves the tests on a small machine.
            RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS="-start_epmd false +sbwt none +sbwtdcpu none",
        )

    def is_ready(self) -> bool:
        return self.greets(b"AMQP\0\0\x09\x01")

    def variables(self) -> dict[str, str]:
        return {
            "RABBITMQ_URL": self.url("amqp", ""),
            "RABBITMQ_TLS_URL": self.url("amqps", "", "tls"),
        }


class Kafka(Server):
    """A small broker that speaks Kafka's protocol. It is not Apache Kafka."""

    name = "kafka"

    def programs(self) -> Path:
        return programs.noida_db()

    def launch(self) -> None:
        address = "--host", "127.0.0.1", "--kafka-port", str(self.port())
        self.spawn("noida-db", "start", "--only", "kafka", *address, "--data-dir", self.data)

    def variables(self) -> dict[str, str]:
        return {"KAFKA_BOOTSTRAP_SERVERS": f"127.0.0.1:{self.port()}"}
