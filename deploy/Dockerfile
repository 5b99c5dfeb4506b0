# From the repository's root: docker build --file deploy/Dockerfile --tag turnhall:local .

FROM rust:1.95-slim-bookworm AS build
WORKDIR /src
COPY . .
# The two caches keep every dependency, downloaded and compiled, from one build to the next. Cargo tells changed files by
# their times, which another checkout's may not exceed, so Turnhall's own are always made new.
RUN --mount=type=cache,id=turnhall-registry,target=/usr/local/cargo/registry,sharing=locked \
    --mount=type=cache,id=turnhall-target,target=/src/target,sharing=locked \
    find . -path ./target -prune -o -type f -exec touch {} + && \
    cargo build --release --locked --bin turnhall && \
    mkdir -p out/data && \
    strip -o out/turnhall target/release/turnhall

# A C library and root certificates, with no shell or package manager.
FROM gcr.io/distroless/cc-debian13:nonroot
COPY --from=build /src/LICENSE-APACHE /src/LICENSE-MIT /usr/share/doc/turnhall/
COPY --from=build /src/out/turnhall /usr/local/bin/turnhall
# The only folder that is written, and only by a server that runs alone. A new volume takes its owner from here.
COPY --from=build --chown=65532:65532 /src/out/data /data
WORKDIR /data
# By number, so that Kubernetes can tell that it is not root.
USER 65532:65532
ENV TURNHALL_LISTEN=0.0.0.0:8080 TURNHALL_DATA_DIR=/data
EXPOSE 8080
HEALTHCHECK --interval=5s --timeout=5s --start-period=60s CMD ["/usr/local/bin/turnhall", "health"]
ENTRYPOINT ["/usr/local/bin/turnhall"]
CMD ["serve"]
