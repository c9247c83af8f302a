# Build from the project's root: docker build -f deploy/Dockerfile -t moodlens .
FROM python:3.12-slim AS build
COPY pyproject.toml hatch_build.py README.md LICENSE /src/
COPY bot /src/bot
COPY core /src/core
COPY lexicon /src/lexicon
RUN python -m venv /opt/moodlens && /opt/moodlens/bin/pip install --no-cache-dir /src

FROM python:3.12-slim
RUN useradd --uid 1000 --create-home moodlens \
    && install -d -o moodlens -g moodlens -m 700 /data /cache
COPY --from=build /opt/moodlens /opt/moodlens
# Listening beyond loopback makes MOODLENS_WEB_PASSWORD a requirement.
ENV PATH=/opt/moodlens/bin:$PATH \
    MOODLENS_HOME=/data \
    MOODLENS_HOST=0.0.0.0 \
    MOODLENS_PORT=8470 \
    XDG_CACHE_HOME=/cache
USER 1000:1000
WORKDIR /data
VOLUME ["/data", "/cache"]
EXPOSE 8470
# The first start downloads the models before it answers.
HEALTHCHECK --start-period=30m --interval=30s --timeout=5s \
    CMD ["python", "-c", "import http.client as h, os; c = h.HTTPConnection('127.0.0.1', int(os.environ['MOODLENS_PORT'])); c.request('GET', '/health'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["moodlens"]
CMD ["serve"]
