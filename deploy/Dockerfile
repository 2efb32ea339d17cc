# One image for every role. The base needs Python 3.11 or later, as python3, with venv.
ARG BASE_IMAGE=python:3.11-slim-bookworm

FROM ${BASE_IMAGE} AS build
# For a mirror, or for a folder of wheels: "--no-index --find-links /wheels".
ARG PIP_OPTIONS=""
RUN python3 -m venv /opt/auwai
WORKDIR /src
COPY pyproject.toml constraints.txt README.md ./
COPY libs libs
COPY services services
RUN /opt/auwai/bin/pip install --no-cache-dir --constraint constraints.txt ${PIP_OPTIONS} . \
    && /opt/auwai/bin/pip uninstall --yes pip setuptools

FROM ${BASE_IMAGE}
COPY --from=build /opt/auwai /opt/auwai
# A new volume takes its owner from this folder.
RUN install -d -o 10001 -g 10001 /var/lib/auwai
ENV PATH=/opt/auwai/bin:/usr/local/bin:/usr/bin:/bin \
    HOME=/tmp \
    AUWAI_HOST=0.0.0.0 \
    AUWAI_DATABASE=sqlite:///var/lib/auwai/knowledge.sqlite
USER 10001:10001
WORKDIR /var/lib/auwai
EXPOSE 8765
HEALTHCHECK --interval=10s --timeout=8s --start-period=2m CMD ["auwai", "healthcheck"]
ENTRYPOINT ["auwai"]
CMD ["serve"]
