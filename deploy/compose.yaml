# PostgreSQL and two replicas, on ports 7701 and 7702 of this machine.
#   export SIGNPOST_ADMIN_KEY=$(openssl rand -hex 24) POSTGRES_PASSWORD=$(openssl rand -hex 24)
#   docker compose -f deploy/compose.yaml up
name: signpost

x-replica: &replica
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  environment:
    SIGNPOST_ADMIN_KEY: ${SIGNPOST_ADMIN_KEY:?set it to a long random text}
    SIGNPOST_DATABASE_URL: postgres://signpost:${POSTGRES_PASSWORD}@postgres/signpost
  depends_on:
    postgres:
      condition: service_healthy
  restart: unless-stopped
  stop_grace_period: 30s

services:
  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: signpost
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to a long random text}
    healthcheck:
      test: [CMD, pg_isready, --host, localhost, --username, signpost]
      interval: 2s
      retries: 30
    restart: unless-stopped
    volumes: ["postgres:/var/lib/postgresql/data"]

  first:
    <<: *replica
    ports: ["127.0.0.1:7701:7700"]
    volumes: ["first:/var/lib/signpost"]

  second:
    <<: *replica
    ports: ["127.0.0.1:7702:7700"]
    volumes: ["second:/var/lib/signpost"]

volumes:
  postgres:
  first:
  second:
