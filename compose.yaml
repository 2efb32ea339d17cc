# The three services on a SQLite volume. The overlays in deploy/compose/ change the stores.
# The tokens' defaults are FOR DEVELOPMENT ONLY. Put your own in .env: see docs/deployment.md.
name: auwai

x-service: &service
  image: auwai:1.1.0
  pull_policy: never
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: [no-new-privileges]
  restart: unless-stopped
  stop_grace_period: 20s
  mem_limit: 1g
  healthcheck:
    test: [CMD, auwai, healthcheck]
    interval: 5s
    timeout: 8s
    start_period: 2m

x-environment: &environment
  AUWAI_INTERNAL_TOKEN: ${AUWAI_INTERNAL_TOKEN:-development-only-internal-token}
  AUWAI_STARTUP_SECONDS: "120"

services:
  gateway:
    <<: *service
    pull_policy: build
    build:
      context: .
      dockerfile: deploy/Dockerfile
    command: [serve, --role, gateway]
    environment:
      <<: *environment
      AUWAI_KNOWLEDGE_TOKEN: ${AUWAI_KNOWLEDGE_TOKEN:-development-only-token}
      AUWAI_INGEST_URL: http://ingest:8765
      AUWAI_JOBS_URL: http://jobs:8765
    ports: ["127.0.0.1:${AUWAI_PORT:-8765}:8765"]
    depends_on: [ingest, jobs]

  ingest:
    <<: *service
    command: [serve, --role, ingest]
    environment: *environment
    volumes: [data:/var/lib/auwai]

  jobs:
    <<: *service
    command: [serve, --role, jobs]
    environment: *environment
    volumes: [data:/var/lib/auwai]

volumes:
  data:
