"""The server behind each of the service's databases and queues, if it needs one."""

from deploy.backends.brokers import Kafka, Rabbitmq, Redis
from deploy.backends.databases import Mariadb, Mysql, Postgres
from deploy.backends.server import Server

Kinds = dict[str, type[Server] | None]

DATABASES: Kinds = {"sqlite": None, "postgresql": Postgres, "mysql": Mysql, "mariadb": Mariadb}
QUEUES: Kinds = {"db": None, "redis": Redis, "rabbitmq": Rabbitmq, "kafka": Kafka}
