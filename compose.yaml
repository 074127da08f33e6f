# The keys and the password come from .env. docs/operations.md shows how to make it.
name: memguard

x-memguard: &memguard
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file: .env
  environment:
    DATABASE_URL: postgresql://memguard:${POSTGRES_PASSWORD:?Make .env as docs/operations.md shows}@postgres/memguard
    REDIS_URL: redis://redis/0
  volumes: ["home:/var/lib/memguard"]
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

services:
  migrate:
    <<: *memguard
    command: [migrate]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  web:
    <<: *memguard
    command: [web]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/readyz'); exit(c.getresponse().status != 200)"]
      interval: 15s
      start_period: 60s

  worker:
    <<: *memguard
    command: [worker]
    # Reads get the CPU before writes do.
    cpu_shares: 340

  scheduler:
    <<: *memguard
    command: [scheduler]

  postgres:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    shm_size: 256mb
    # A failed statement can quote a memory, which erasure could not reach in a log.
    command: >-
      postgres -c shared_buffers=256MB -c jit=off -c autovacuum_analyze_scale_factor=0.02
      -c log_min_error_statement=panic -c log_error_verbosity=terse
    environment:
      POSTGRES_USER: memguard
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      # Over TCP, as the image's first start runs a passing server on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=memguard]
      interval: 2s
      retries: 60

  redis:
    image: redis:8
    restart: unless-stopped
    command: [redis-server, --save, "", --appendonly, "no"]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
      retries: 30

volumes:
  home:
  postgres:
