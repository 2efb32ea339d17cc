# The password's default is FOR DEVELOPMENT ONLY. Put your own in .env before the first start.
services:
  jobs:
    environment:
      AUWAI_QUEUE: rabbitmq
      AUWAI_QUEUE_URL: amqp://auwai:${AUWAI_QUEUE_PASSWORD:-development-only}@rabbitmq/
    depends_on:
      rabbitmq: { condition: service_healthy }

  rabbitmq:
    image: rabbitmq:4
    hostname: rabbitmq # it files its data under this name
    user: rabbitmq # or the health check may make the Erlang cookie as root
    environment:
      RABBITMQ_DEFAULT_USER: auwai
      RABBITMQ_DEFAULT_PASS: ${AUWAI_QUEUE_PASSWORD:-development-only}
    volumes: [rabbitmq:/var/lib/rabbitmq]
    healthcheck:
      test: [CMD, rabbitmq-diagnostics, -q, check_port_connectivity]
      interval: 10s
      start_period: 2m
    mem_limit: 1g
    restart: unless-stopped

volumes:
  rabbitmq:
