# Adds a webhook behind Caddy, which gets its own certificate. From the project's root:
#   PHOTOS=~/Pictures DOMAIN=bot.example.org \
#     docker compose -f deploy/compose.yaml -f deploy/compose.webhook.yaml up -d
services:
  moodlens:
    environment:
      TELEGRAM_WEBHOOK_URL: https://${DOMAIN:?Set DOMAIN to this machine's public name}/telegram
      TELEGRAM_WEBHOOK_HOST: 0.0.0.0
      TELEGRAM_WEBHOOK_PORT: "8471"

  proxy:
    image: caddy:2
    # Only the webhook's port is passed on, never the web chat's.
    command: ["caddy", "reverse-proxy", "--from", "${DOMAIN}", "--to", "moodlens:8471"]
    ports: ["80:80", "443:443"]
    volumes:
      - certificates:/data
    restart: unless-stopped

volumes:
  certificates:
