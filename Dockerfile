# docker build -t wordloom .
# docker run -p 7333:7333 -v "$PWD/models:/models:ro" -e WORDLOOM_TOKEN wordloom /models/wiki.wl
FROM golang:1.27 AS build
WORKDIR /source
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o /image/wordloom ./cmd/wordloom && mkdir -m 1777 /image/tmp

FROM scratch
COPY --from=build /image/ /
USER 65534:65534
EXPOSE 7333
ENTRYPOINT ["/wordloom", "serve", "--addr", "0.0.0.0:7333"]
