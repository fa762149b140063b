# Build it in a folder that holds `deploy`, the self-contained install, and the `helm` binary.
FROM debian:stable-slim
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates && rm -rf /var/lib/apt/lists/*
COPY deploy /opt/deploy
COPY helm /usr/local/bin/helm
RUN ln -s /opt/deploy/bin/deploy /usr/local/bin/deploy && useradd --create-home --uid 1000 deploy
USER 1000
CMD ["deploy", "--help"]
