"""The Telegram adapter: updates become messages for the conversation, and its replies posts."""
