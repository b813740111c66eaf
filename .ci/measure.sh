#!/usr/bin/env bash
# Scores the director beside its peers with the referee in ../shared.
# Usage: .ci/measure.sh real [flags for rehearse] | sprint | multiclass | oval
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go build -o "$work/" ./examples/rehearse
referee() { python3 -B ../shared/referee/referee.py --cuts "$work" "$@"; }

if [ "${1:-real}" != real ]; then
  for seed in $(seq 20); do
    "$work/rehearse" -race "demo:$1" -seed "$seed" -replays=false -save "$work/$seed.jsonl" -cuts "$work/$seed.cuts.jsonl" >/dev/null
  done
  referee $(seq -f "$work/%g.jsonl" 20)
  exit
fi
for lag in "" "-camera-lag 500ms -seek-lag 2s"; do
  for flags in -replays=false "" "-delay 8s"; do
    for race in ../shared/races/*.jsonl.gz; do
      "$work/rehearse" -race "$race" $flags $lag "${@:2}" -cuts "$work/$(basename "$race" .jsonl.gz).cuts.jsonl" >/dev/null
    done
    echo "flags: $flags $lag"
    referee ../shared/races/*.jsonl.gz | if [ "$flags$lag" = -replays=false ]; then cat; else tail -n 1; fi
  done
done
