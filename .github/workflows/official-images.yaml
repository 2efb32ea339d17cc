# What .ci/run cannot do without a container engine: the suite, and the stack, on the official images.
name: Official images
on: [push, pull_request]
permissions:
  contents: read

jobs:
  suite:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    services:
      postgresql:
        image: postgres:16
        env: { POSTGRES_USER: auwai, POSTGRES_PASSWORD: test }
        ports: ["5432:5432"]
        options: --health-cmd "pg_isready --host=127.0.0.1" --health-interval 5s --health-retries 30
      mysql:
        image: mysql:8.4
        env: { MYSQL_DATABASE: auwai, MYSQL_USER: auwai, MYSQL_PASSWORD: test, MYSQL_ROOT_PASSWORD: test }
        ports: ["3306:3306"]
        options: --health-cmd "mysqladmin ping --host=127.0.0.1" --health-interval 5s --health-retries 30
      mariadb:
        image: mariadb:11.4
        env: { MYSQL_DATABASE: auwai, MYSQL_USER: auwai, MYSQL_PASSWORD: test, MYSQL_ROOT_PASSWORD: test }
        ports: ["3307:3306"]
        options: --health-cmd "healthcheck.sh --connect" --health-interval 5s --health-retries 30
      redis:
        image: redis:7.4
        ports: ["6379:6379"]
      rabbitmq:
        image: rabbitmq:4
        env: { RABBITMQ_DEFAULT_USER: auwai, RABBITMQ_DEFAULT_PASS: test }
        ports: ["5672:5672"]
      kafka:
        image: apache/kafka:3.9.0
        ports: ["9092:9092"]
    env:
      POSTGRES_URL: postgresql://auwai:test@127.0.0.1:5432/auwai
      MYSQL_URL: mysql://auwai:test@127.0.0.1:3306/auwai
      MARIADB_URL: mariadb://auwai:test@127.0.0.1:3307/auwai
      REDIS_URL: redis://127.0.0.1:6379/0
      RABBITMQ_URL: amqp://auwai:test@127.0.0.1:5672/
      KAFKA_BOOTSTRAP_SERVERS: localhost:9092
    steps:
      - uses: actions/checkout@v4
        with: { fetch-depth: 0 } # the upgrade tests run earlier releases
      - uses: actions/setup-python@v5
        with: { python-version: "3.11" }
      - run: make test

  stack:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        files:
          - compose.yaml
          - compose.yaml:deploy/compose/postgresql.yaml:deploy/compose/redis.yaml
          - compose.yaml:deploy/compose/mysql.yaml:deploy/compose/kafka.yaml
          - compose.yaml:deploy/compose/mariadb.yaml:deploy/compose/rabbitmq.yaml
    env:
      COMPOSE_FILE: ${{ matrix.files }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: { python-version: "3.11" }
      - run: docker compose up --wait
      - run: make stack-test
      - if: failure()
        run: docker compose logs
