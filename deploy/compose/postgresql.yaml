# The password's default is FOR DEVELOPMENT ONLY. Put your own in .env before the first start.
services:
  ingest: &client
    environment:
      AUWAI_DATABASE: postgresql://auwai:${AUWAI_DATABASE_PASSWORD:-development-only}@postgresql/auwai
    depends_on:
      postgresql: { condition: service_healthy }
  jobs: *client

  postgresql:
    image: postgres:16
    environment:
      POSTGRES_USER: auwai
      POSTGRES_PASSWORD: ${AUWAI_DATABASE_PASSWORD:-development-only}
    volumes: [postgresql:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=auwai]
      interval: 5s
      start_period: 2m
    mem_limit: 1g
    stop_grace_period: 1m
    restart: unless-stopped

volumes:
  postgresql:
