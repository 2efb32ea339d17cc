#!/usr/bin/env bash
# Builds the image, starts compose.yaml under podman, and runs `make stack-test` against it.
# It pulls no image, and runs in namespaces and storage of its own. It needs root, micromamba, and
# Debian's podman buildah runc netavark aardvark-dns iptables catatonit mmdebstrap iproute2.
set -euo pipefail
cd "$(dirname "$0")/.."

if [[ -z ${WORK:-} ]]; then # outside the namespaces: all that needs the network
    WORK=$(mktemp -d)
    trap 'rm -rf "$WORK"' EXIT
    ask() { "$PYTHON" -c "from deploy.backends import programs; print(programs.$1)" | tail -n 1; }
    COMPOSE=$(ask 'from_conda("docker-compose")')/bin/docker-compose
    unshare --mount mmdebstrap --quiet --variant=essential --include=python3,python3-venv \
        bookworm "$WORK/base.tar" "$(ask 'debian_mirror()')"
    # Only a Python as old as Debian 12's needs async-timeout.
    "$PYTHON" -m pip wheel --quiet --wheel-dir "$WORK/wheels" --constraint constraints.txt \
        . hatchling async-timeout
    WORK=$WORK COMPOSE=$COMPOSE unshare --net --mount "$0"
    exit
fi

ip link set lo up
export CONTAINERS_CONF=$WORK/containers.conf CONTAINERS_STORAGE_CONF=$WORK/storage.conf
export DOCKER_CONFIG=$WORK DOCKER_HOST=unix://$WORK/podman.sock
export COMPOSE_FILE=compose.yaml:$WORK/override.yaml COMPOSE_DISABLE_ENV_FILE=1
unset AUWAI_KNOWLEDGE_TOKEN AUWAI_PORT
cat >"$CONTAINERS_CONF" <<CONF
[containers]
cgroups = "no-conmon"
log_driver = "k8s-file"
default_ulimits = ["nofile=4096:4096", "nproc=4096:4096"]
[engine]
runtime = "runc"
cgroup_manager = "cgroupfs"
events_logger = "file"
tmp_dir = "$WORK/tmp"
[network]
network_backend = "netavark"
network_config_dir = "$WORK/networks"
CONF
printf '[storage]\ndriver = "vfs"\ngraphroot = "%s"\nrunroot = "%s"\n' "$WORK/graph" "$WORK/run" \
    >"$CONTAINERS_STORAGE_CONF"
# The containers stay within the caller's own cgroup.
echo 'services: {gateway: &own {cgroup_parent: ".", pull_policy: never}, ingest: *own, jobs: *own}' \
    >"$WORK/override.yaml"

podman import --quiet "$WORK/base.tar" auwai-base
make image ENGINE=podman BUILD_FLAGS="--isolation chroot --network host --pull=never --format docker \
    --volume $WORK/wheels:/wheels:ro --build-arg BASE_IMAGE=localhost/auwai-base \
    --build-arg 'PIP_OPTIONS=--quiet --no-index --find-links /wheels'"

podman system service --time 0 "$DOCKER_HOST" &
helpers=($!)
# Without systemd, no health check runs by itself.
while sleep 2; do podman ps --quiet | xargs -r -n 1 podman healthcheck run || true; done &>/dev/null &
helpers+=($!)
trap '"$COMPOSE" down --volumes; kill "${helpers[@]}"; wait' EXIT
until [[ -S $WORK/podman.sock ]]; do sleep 0.2; done

up() { "$COMPOSE" up --no-build --wait --wait-timeout 120 || { "$COMPOSE" logs && false; }; }
repos() {
    "$PYTHON" -c 'from tests.support.deployment import Api
print(len(Api("http://127.0.0.1:8765", None, "development-only-token").rows("repos")))'
}
up
make stack-test
before=$(repos)
"$COMPOSE" stop
test "$(podman ps --all --format '{{.ExitCode}}' | xargs)" = "0 0 0"
"$COMPOSE" down
up
test "$(repos)" = "$before"
echo "The stack ran the main job, stopped cleanly, and kept its $before repositories."
