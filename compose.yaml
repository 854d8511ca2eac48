# The shared stack. docs/operations/deployment.md says how to start it.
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
      LORE_S3_URL: http://s3.localhost:9000/lore
      LORE_S3_KEY: lore
      LORE_S3_SECRET: &s3-password ${S3_PASSWORD:?set it in .env}
      LORE_NEO4J_URL: bolt://neo4j:7687
      LORE_NEO4J_PASSWORD: ${NEO4J_PASSWORD:?set it in .env}
    depends_on:
      postgres: {condition: service_healthy}
      s3: {condition: service_healthy}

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

  s3:
    # The tests run this version, from .ci/servers, with this command.
    image: chrislusf/seaweedfs:4.18
    command:
      - server
      - -master.telemetry=false
      # Its master, volume server and filer ask for no password, so they stay inside the container.
      - -ip=127.0.0.1
      - -ip.bind=127.0.0.1
      # The image would otherwise reserve gigabytes for the first picture.
      - -master.volumePreallocate=false
      - -master.volumeSizeLimitMB=128
      - -volume.max=0
      - -volume.preStopSeconds=0
      - -s3
      - -s3.ip.bind=0.0.0.0
      - -s3.port=9000
      - -s3.port.iceberg=0
      - -s3.iam=false
    restart: unless-stopped
    ports: ["127.0.0.1:9000:9000"]
    volumes: ["s3:/data"]
    networks:
      default:
        # A picture's URL is signed with its host, so lore and your browser need one name for it.
        aliases: [s3.localhost]
    environment:
      # Without these it would serve anyone. This key's first upload makes the bucket.
      AWS_ACCESS_KEY_ID: lore
      AWS_SECRET_ACCESS_KEY: *s3-password
    healthcheck:
      test: [CMD, wget, --quiet, --output-document=/dev/null, "http://127.0.0.1:9000/healthz"]
      interval: 5s
      retries: 20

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
  s3:
  neo4j:
