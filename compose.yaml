# A team's server. docs/team.md says what to put in .env.
x-whetstone: &whetstone
  build: .
  init: true
  restart: unless-stopped
  depends_on:
    database:
      condition: service_healthy
  env_file: .env
  environment:
    DATABASE_URL: postgres://whetstone:${POSTGRES_PASSWORD:?}@database/whetstone
    WHETSTONE_ACCESS_TOKEN: ${WHETSTONE_ACCESS_TOKEN:?}
    WHETSTONE_SECRET_KEY: ${WHETSTONE_SECRET_KEY:?}

services:
  web:
    <<: *whetstone
    command: [serve, --no-worker]
    # For a TLS proxy on this machine.
    ports: ["127.0.0.1:3000:3000"]
    healthcheck:
      test:
        [
          CMD,
          node,
          -e,
          "fetch('http://127.0.0.1:3000/healthz').then((r) => process.exit(r.ok ? 0 : 1))",
        ]

  worker:
    <<: *whetstone
    command: [worker]
    deploy:
      replicas: 2

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: whetstone
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, whetstone]
      interval: 2s
      retries: 30

volumes:
  database:
