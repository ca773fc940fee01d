# Build from the repository's root: docker build -f deploy/Dockerfile -t signpost .
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --locked --release

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --create-home --home-dir /var/lib/signpost signpost
COPY --from=build /source/target/release/signpost /usr/local/bin/signpost
USER signpost
# The volume holds the data folder and, under .cache, the downloaded model.
WORKDIR /var/lib/signpost
VOLUME /var/lib/signpost
ENV SIGNPOST_DATA=/var/lib/signpost/data SIGNPOST_SERVER__LISTEN=0.0.0.0:7700
EXPOSE 7700
HEALTHCHECK --start-period=120s CMD curl -fs http://127.0.0.1:7700/ready || exit 1
ENTRYPOINT ["signpost"]
CMD ["serve"]
