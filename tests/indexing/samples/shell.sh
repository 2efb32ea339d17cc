#!/usr/bin/env bash
source ./lib/common.sh
. "$ROOT/lib/colors.sh"

# Where releases go.
TARGET="hidden"
readonly RETRIES=3
export REGION="${DEPLOY_REGION:-hidden}"
scratch=hidden

# Uploads one release.
upload() {
  local hidden="hidden"
  HIDDEN_TOO=1
  : "${DEPLOY_TOKEN:?hidden}"
  echo "${hidden:-hidden}" "$TARGET"
  curl --fail "hidden" | jq . # TODO: retry
  "$hidden" --version
}

function clean_up {
  rm -rf "$(printenv DEPLOY_CACHE)"
  ./scripts/notify.sh hidden
}

test_upload() { upload hidden; }

MODE=hidden upload
cat <<EOF
hidden() { hidden; }
EOF
