#!/usr/bin/env bash
# The steps of action.yml. Inputs arrive in the environment, so that none is ever read as shell code.
set -euo pipefail

home="$RUNNER_TEMP/harness-lint"

# A hash of all that goes into the binary, as the key of its cache.
identify() {
  cd "$GITHUB_ACTION_PATH"
  local hash
  hash=$(find Cargo.toml Cargo.lock src rules policies -type f | LC_ALL=C sort | xargs cat | git hash-object --stdin)
  echo "hash=$hash" >>"$GITHUB_OUTPUT"
}

# From the action's own folder, so that no cargo setting of the linted repository applies.
build() {
  cd "$GITHUB_ACTION_PATH"
  cargo install --locked --path . --root "$home" --target-dir "${CARGO_TARGET_DIR:-$home/target}"
}

check() {
  local root="${INPUT_PATH:-.}" base="${INPUT_BASE:-${GITHUB_BASE_REF:+origin/$GITHUB_BASE_REF}}"
  local program=("${INPUT_BINARY:-$home/bin/harness-lint}") summary status=0
  [[ ! -f ${program[0]} ]] || program[0]="$(cd "$(dirname "${program[0]}")" && pwd)/$(basename "${program[0]}")"
  [[ -z ${INPUT_POLICY:-} ]] || program+=("--policy=$INPUT_POLICY")
  mkdir -p "$home"
  summary="$(mktemp -d "$home/report.XXXXXX")/summary.md"

  local options=(--format=github "--output=markdown=$summary")
  [[ -z ${INPUT_FAIL_ON:-} ]] || options+=("--fail-on=$INPUT_FAIL_ON")
  [[ -z ${INPUT_SARIF_FILE:-} ]] || options+=("--output=sarif=$INPUT_SARIF_FILE")
  # Whatever keeps a policy from being fetched, the check reports if it needs that policy.
  "${program[@]}" policy fetch -- "$root" >/dev/null || true
  if [[ -n $base && $base != none ]]; then
    options+=("--base=$base" "--policy-from=${INPUT_POLICY_FROM:-base}")
    "${program[@]}" policy fetch "--base=$base" -- "$root" >/dev/null 2>&1 || true
  fi

  "${program[@]}" check "${options[@]}" -- "$root" || status=$?
  if [[ -f $summary ]]; then
    cat "$summary" >>"$GITHUB_STEP_SUMMARY"
    echo "summary-file=$summary" >>"$GITHUB_OUTPUT"
  fi
  return "$status"
}

case "${1:-}" in
  identify) identify ;;
  build) build ;;
  check) check ;;
  *) echo "usage: action.sh identify|build|check" >&2 && exit 2 ;;
esac
