# The password's default is FOR DEVELOPMENT ONLY. Put your own in .env.
services:
  jobs:
    environment:
      AUWAI_QUEUE: redis
      AUWAI_QUEUE_URL: redis://:${AUWAI_QUEUE_PASSWORD:-development-only}@redis
    depends_on:
      redis: { condition: service_healthy }

  redis:
    image: redis:7.4
    # Full, it refuses writes well before the container's limit would kill it.
    command: >-
      redis-server --requirepass ${AUWAI_QUEUE_PASSWORD:-development-only}
      --appendonly yes --appendfsync always --maxmemory 512mb --maxmemory-policy noeviction
    environment:
      REDISCLI_AUTH: ${AUWAI_QUEUE_PASSWORD:-development-only}
    volumes: [redis:/data]
    healthcheck:
      test: [CMD, redis-cli, -e, ping]
      interval: 5s
      start_period: 1m
    mem_limit: 1g
    restart: unless-stopped

volumes:
  redis:
