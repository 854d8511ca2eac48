# The shared stack. docs/deployment.md says how to start it.
name: lore

services:
  lore:
    build: .
    # The database knows its world's folder by host and path, and each container would have a new name.
    hostname: lore
    user: ${LORE_UID:-1000}:${LORE_GID:-1000}
    init: true
    restart: unless-stopped
    ports: ["127.0.0.1:8765:8765"]
    volumes:
      - type: bind
        source: ${LORE_FOLDER:?set it to the folder of the world}
        target: /world
        bind: {create_host_path: false}
      - lore-home:/home/lore
    environment:
      LORE_DATABASE_URL: postgresql://lore@postgres/lore
      # Apart from the URL, where its punctuation would need escaping.
      PGPASSWORD: &postgres-password ${POSTGRES_PASSWORD:?set it in .env}
      LORE_S3_URL: http://minio.localhost:9000/lore
      LORE_S3_KEY: lore
      LORE_S3_SECRET: &minio-password ${MINIO_PASSWORD:?set it in .env}
      LORE_NEO4J_URL: bolt://neo4j:7687
      LORE_NEO4J_PASSWORD: ${NEO4J_PASSWORD:?set it in .env}
    depends_on:
      postgres: {condition: service_healthy}
      bucket: {condition: service_completed_successfully}

  postgres:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    shm_size: 1gb
    volumes: ["postgres:/var/lib/postgresql"]
    environment:
      POSTGRES_USER: lore
      POSTGRES_PASSWORD: *postgres-password
    healthcheck:
      # Over TCP, since the server that first makes the database listens only on a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, lore]
      interval: 5s
      retries: 20

  minio:
    image: &minio quay.io/minio/minio:RELEASE.2025-09-07T16-13-09Z
    command: [server, /data]
    restart: unless-stopped
    ports: ["127.0.0.1:9000:9000"]
    volumes: ["minio:/data"]
    networks:
      default:
        # A picture's URL is signed with its host, so lore and your browser need one name for it.
        aliases: [minio.localhost]
    environment:
      MINIO_ROOT_USER: lore
      MINIO_ROOT_PASSWORD: *minio-password
      MINIO_BROWSER: "off"
      MINIO_UPDATE: "off"
      MINIO_CALLHOME_ENABLE: "off"
    healthcheck:
      test: [CMD, mc, ready, local]
      interval: 5s
      retries: 20

  bucket:
    image: *minio
    entrypoint: [sh, -c]
    command:
      - mc alias set store http://minio:9000 lore "$$MINIO_ROOT_PASSWORD" && mc mb --ignore-existing store/lore
    environment:
      MINIO_ROOT_PASSWORD: *minio-password
    depends_on:
      minio: {condition: service_healthy}

  neo4j:
    image: neo4j:5.26-community
    profiles: [neo4j]
    restart: unless-stopped
    ports: ["127.0.0.1:7474:7474", "127.0.0.1:7687:7687"]
    volumes: ["neo4j:/data"]
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set it in .env}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
    healthcheck:
      test: [CMD, wget, --quiet, --output-document=/dev/null, "http://127.0.0.1:7474"]
      interval: 5s
      retries: 40

volumes:
  lore-home:
  postgres:
  minio:
  neo4j:
