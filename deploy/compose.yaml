# From the project's root:
#   PHOTOS=~/Pictures docker compose -f deploy/compose.yaml up -d
name: moodlens

services:
  moodlens:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    command: ["serve", "/photos"]
    environment:
      MOODLENS_HOME: /data
      MOODLENS_HOST: 0.0.0.0
      MOODLENS_PORT: "8470"
    ports:
      - "127.0.0.1:8470:8470"
    volumes:
      - type: bind
        source: ${PHOTOS:?Set PHOTOS to the folder that holds your pictures}
        target: /photos
        read_only: true
      - data:/data
      # Read by moodlens itself. Compose would rewrite the $, quotes and backslashes in values.
      - type: bind
        source: ../.env
        target: /data/.env
        read_only: true
      - models:/cache
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    init: true
    restart: unless-stopped
    stop_grace_period: 30s

volumes:
  data:
  models:
