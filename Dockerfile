FROM python:3.11-slim-bookworm AS build
RUN python -m venv /opt/memguard/venv
ENV PATH=/opt/memguard/venv/bin:$PATH
WORKDIR /source
COPY . .
RUN pip install --no-cache-dir -c constraints.txt .
# The encoder is part of the image, so a container needs no network.
RUN MEMGUARD_ENCODER_DIR=/opt/memguard/encoder python -P -m memguard_site.embedded.encoder \
    && chmod -R a+rX /opt/memguard/encoder

FROM python:3.11-slim-bookworm
RUN apt-get update \
    && apt-get install -y --no-install-recommends bubblewrap \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home --home-dir /var/lib/memguard memguard \
    && chmod 700 /var/lib/memguard
COPY --from=build /opt/memguard /opt/memguard
ENV PATH=/opt/memguard/venv/bin:$PATH \
    MEMGUARD_HOME=/var/lib/memguard \
    MEMGUARD_ENCODER_DIR=/opt/memguard/encoder \
    MEMGUARD_BIND_ADDRESS=0.0.0.0
USER 10001
WORKDIR /var/lib/memguard
VOLUME /var/lib/memguard
EXPOSE 8000
ENTRYPOINT ["memguard"]
CMD ["web"]
