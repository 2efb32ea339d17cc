# The password's default is FOR DEVELOPMENT ONLY. Put your own in .env before the first start.
services:
  ingest: &client
    environment:
      AUWAI_DATABASE: mysql://auwai:${AUWAI_DATABASE_PASSWORD:-development-only}@mysql/auwai
    depends_on:
      mysql: { condition: service_healthy }
  jobs: *client

  mysql:
    image: mysql:8.4
    environment:
      MYSQL_DATABASE: auwai
      MYSQL_USER: auwai
      MYSQL_PASSWORD: ${AUWAI_DATABASE_PASSWORD:-development-only}
      MYSQL_RANDOM_ROOT_PASSWORD: "yes"
    volumes: [mysql:/var/lib/mysql]
    healthcheck:
      test: [CMD, mysqladmin, ping, --host=127.0.0.1]
      interval: 5s
      start_period: 2m
    mem_limit: 1g
    stop_grace_period: 1m
    restart: unless-stopped

volumes:
  mysql:
