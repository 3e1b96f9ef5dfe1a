# From the root of the repository: docker build -f examples/deploy/Dockerfile -t app .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o /gonode ./cmd/gonode

FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /gonode /usr/local/bin/gonode
WORKDIR /app
# Copy your own application and its node_modules here.
COPY examples/server.js ./
ENV NODE_ENV=production LISTEN_HOST=0.0.0.0 PORT=3000
EXPOSE 3000 9464
ENTRYPOINT ["/usr/local/bin/gonode", "--loops=auto", "--metrics=0.0.0.0:9464"]
CMD ["server.js"]
