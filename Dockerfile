# UNTRIED: this file has never been built or run. See docs/on-call/installing.md.
FROM golang:1.26 AS build
ENV CGO_ENABLED=0 GOTOOLCHAIN=auto
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN go build -trimpath -o /out/redrain . && mkdir /out/data

# The base has root certificates, for webhooks and payouts, and a /tmp.
FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /out/redrain /usr/local/bin/redrain
COPY --from=build --chown=65532:65532 /out/data /data
ENV REDRAIN_DATA=/data REDRAIN_LISTEN=:8080
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["/usr/local/bin/redrain"]
CMD ["serve"]
