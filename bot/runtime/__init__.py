"""The server process: start-up, signals, logs and the doctor."""
