# The nightly refresh on one host. Copy .env.example to .env, fill it in, and run `docker compose up -d --build`.
# See docs/deployment.md.
name: hopweave

x-image: &image
  build: { context: ., dockerfile: deployments/Dockerfile }
  init: true

x-keys: &keys
  AWS_ACCESS_KEY_ID: ${S3_ACCESS_KEY:?set it in .env}
  AWS_SECRET_ACCESS_KEY: ${S3_SECRET_KEY:?set it in .env}

x-client: &client
  <<: *keys
  AWS_ENDPOINT_URL: http://seaweedfs:8333
  AWS_EC2_METADATA_DISABLED: "true"
  PREFECT_API_URL: http://prefect:4200/api
  PREFECT_API_AUTH_STRING: admin:${PREFECT_PASSWORD:?set it in .env}
  DO_NOT_TRACK: "1"

x-project: &project
  type: bind
  source: ${HOPWEAVE_PROJECT:?set it in .env}
  target: /project
  read_only: true

x-patience: &patience
  interval: 10s
  timeout: 10s
  retries: 5
  start_period: 3m

services:
  postgres:
    image: postgres:18.6
    restart: unless-stopped
    environment:
      POSTGRES_USER: prefect
      POSTGRES_DB: prefect
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: [postgres:/var/lib/postgresql]
    healthcheck:
      <<: *patience
      # Over TCP, since the server that the image runs to set the database up answers on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --port=5432, --username=prefect]

  seaweedfs:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    command:
      - server
      - -dir=/data
      # Only S3 asks for keys, so the other parts stay inside the container.
      - -ip=127.0.0.1
      - -ip.bind=127.0.0.1
      - -s3
      - -s3.ip.bind=0.0.0.0
      - -s3.port=8333
      - -s3.port.iceberg=0
      - -master.telemetry=false
      - -master.volumeSizeLimitMB=1024
      - -volume.max=1000
    environment: *keys
    ports: ["127.0.0.1:${S3_PORT:-8333}:8333"]
    volumes: [seaweedfs:/data]
    stop_grace_period: 1m
    healthcheck:
      <<: *patience
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8333/healthz"]

  prefect:
    <<: *image
    restart: unless-stopped
    command: [prefect, server, start, --host=0.0.0.0, --port=4200]
    environment:
      PREFECT_HOME: /var/lib/prefect
      PREFECT_SERVER_DATABASE_DRIVER: postgresql+asyncpg
      PREFECT_SERVER_DATABASE_HOST: postgres
      PREFECT_SERVER_DATABASE_PORT: "5432"
      PREFECT_SERVER_DATABASE_NAME: prefect
      PREFECT_SERVER_DATABASE_USER: prefect
      PREFECT_SERVER_DATABASE_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
      PREFECT_SERVER_API_AUTH_STRING: admin:${PREFECT_PASSWORD:?set it in .env}
      # A lease in memory would be lost in a power cut, and the slot of its run would stay taken for good.
      PREFECT_SERVER_CONCURRENCY_LEASE_STORAGE: prefect.server.concurrency.lease_storage.filesystem
      PREFECT_SERVER_UI_API_URL: /api
      PREFECT_SERVER_UI_STATIC_DIRECTORY: /var/lib/prefect/ui
      PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT: "false"
      PREFECT_SERVER_ANALYTICS_ENABLED: "false"
      DO_NOT_TRACK: "1"
    ports: ["127.0.0.1:${PREFECT_PORT:-4200}:4200"]
    volumes: [prefect:/var/lib/prefect]
    depends_on:
      postgres: { condition: service_healthy }
    healthcheck:
      <<: *patience
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:4200/api/health')"]

  # Creates the bucket and the work pool, registers the deployments, and ends.
  deploy:
    <<: *image
    command: [hopweave, deploy, /project/hopweave.toml]
    environment: *client
    volumes: [*project]
    depends_on:
      prefect: { condition: service_healthy }
      seaweedfs: { condition: service_healthy }

  worker:
    <<: *image
    restart: unless-stopped
    command: [prefect, worker, start, --pool=hopweave, --with-healthcheck]
    environment:
      <<: *client
      PREFECT_WORKER_WEBSERVER_HOST: 127.0.0.1
      PREFECT_WORKER_WEBSERVER_PORT: "8080"
      HOPWEAVE_API_KEY:
      OPENAI_API_KEY:
      ANTHROPIC_API_KEY:
      GEMINI_API_KEY:
    volumes: [*project]
    stop_grace_period: 1m
    depends_on:
      deploy: { condition: service_completed_successfully }
    healthcheck:
      <<: *patience
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8080/health')"]

volumes:
  postgres:
  prefect:
  seaweedfs:
