# Tieout on Postgres and Redis, with two workers. See docs/cluster.md.
name: tieout

x-tieout: &tieout
  build: ..
  init: true
  restart: unless-stopped
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_started}
  environment:
    TIEOUT_DATABASE_URL: postgresql://tieout@postgres/tieout
    PGPASSWORD: ${POSTGRES_PASSWORD:?Choose a password for the database}
    TIEOUT_BLOBS_URL: ${TIEOUT_BLOBS_URL:-/blobs}
    TIEOUT_BROKER_URL: redis://redis/0
    EDGAR_IDENTITY: ${EDGAR_IDENTITY:?Give the SEC your name and e-mail address}
    # Passed on where they are set.
    AWS_ACCESS_KEY_ID:
    AWS_SECRET_ACCESS_KEY:
    AWS_DEFAULT_REGION:
    AWS_ENDPOINT_URL:
    OPENAI_API_KEY:
    OPENAI_BASE_URL:
    TIEOUT_MODEL:
    TIEOUT_DAILY_MAX_COST:
    TIEOUT_WEBHOOK_URL:

services:
  ui:
    <<: *tieout
    # `tieout watch` makes the workspace, and with it Dagster's settings.
    command: [sh, -c, "tieout watch && exec dagster dev -m tieout.definitions --host 0.0.0.0"]
    ports: ["127.0.0.1:3000:3000"]  # Dagster's UI has no login
    volumes: ["workspace:/workspace", "blobs:/blobs"]

  worker:
    <<: *tieout
    command: [tieout, worker]
    deploy: {replicas: 2}
    stop_grace_period: 2m  # to finish the model calls that it has paid for
    volumes: ["blobs:/blobs"]

  postgres:
    image: pgvector/pgvector:pg17
    restart: unless-stopped
    environment:
      POSTGRES_USER: tieout
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, tieout]
      interval: 2s
      retries: 30
    volumes: ["database:/var/lib/postgresql/data"]

  redis:
    image: redis:8
    restart: unless-stopped

volumes:
  blobs:
  database:
  workspace:
