# Put POSTGRES_PASSWORD=$(openssl rand -hex 16) in .env, then: docker compose up --build --wait
x-weir: &weir
  build: .
  # Reaps the processes that handlers leave behind.
  init: true
  environment:
    DATABASE_URL: postgres://app:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/app

x-after-migration: &after-migration
  restart: unless-stopped
  depends_on:
    migrate: { condition: service_completed_successfully }

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: app
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      # Over TCP, because the server that sets up a new volume listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=app]
      interval: 2s
      retries: 30

  migrate:
    <<: *weir
    command: [weir, migrate]
    depends_on:
      postgres: { condition: service_healthy }

  workers:
    <<: [*weir, *after-migration]
    command: [weir, work, --health-port, "4401"]
    # Your handlers' own variables.
    env_file: .env
    # The config's shutdownGrace, and 10 s to hand back the jobs that did not finish.
    stop_grace_period: 35s
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:4401/readyz').then((r) => process.exit(r.ok ? 0 : 1))"]
      interval: 10s
      start_period: 60s

  dashboard:
    <<: [*weir, *after-migration]
    command: [weir, dashboard, --host, 0.0.0.0, --port, "4400"]
    # It speaks plain HTTP, so only this host, or a proxy on it, may reach it.
    ports: ["127.0.0.1:4400:4400"]
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:4400/healthz').then((r) => process.exit(r.ok ? 0 : 1))"]
      interval: 10s
      start_period: 60s

volumes:
  postgres:
