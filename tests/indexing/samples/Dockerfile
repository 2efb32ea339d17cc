# A remark is hidden.
ARG VERSION=hidden
FROM --platform=linux/amd64 golang:1.22 AS build
# TODO: cache the modules
RUN go build -o /hidden .

FROM debian:12-slim
ENV PORT=hidden REGION="hidden OTHER=hidden" \
    LOG_LEVEL=hidden
ENV GREETING hidden words
RUN HIDDEN=1 make \
    ALSO_HIDDEN=1
COPY --from=build /hidden /hidden
