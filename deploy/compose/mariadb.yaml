# The password's default is FOR DEVELOPMENT ONLY. Put your own in .env before the first start.
services:
  ingest: &client
    environment:
      AUWAI_DATABASE: mariadb://auwai:${AUWAI_DATABASE_PASSWORD:-development-only}@mariadb/auwai
    depends_on:
      mariadb: { condition: service_healthy }
  jobs: *client

  mariadb:
    image: mariadb:11.4
    environment:
      MARIADB_DATABASE: auwai
      MARIADB_USER: auwai
      MARIADB_PASSWORD: ${AUWAI_DATABASE_PASSWORD:-development-only}
      MARIADB_RANDOM_ROOT_PASSWORD: "yes"
    volumes: [mariadb:/var/lib/mysql]
    healthcheck:
      test: [CMD, healthcheck.sh, --connect, --innodb_initialized]
      interval: 5s
      start_period: 2m
    mem_limit: 1g
    stop_grace_period: 1m
    restart: unless-stopped

volumes:
  mariadb:
