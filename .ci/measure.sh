#!/usr/bin/env bash
# Scores the director beside its peers with the referee in ../shared, pooled over seeds 1 to 5.
# Usage: .ci/measure.sh all | races | long-races | sprint | multiclass | oval [flags for rehearse]
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go build -o "$work/" ./examples/rehearse

case ${1:?name the races to measure} in
  races | long-races) races=(../shared/"$1"/*.jsonl.gz) ;;
  all) races=(../shared/{races,long-races}/*.jsonl.gz) ;;
  *)
    for seed in 1 2 3; do
      "$work/rehearse" -race "demo:$1" -seed "$seed" -save "$work/$seed.jsonl" >/dev/null
    done
    races=("$work"/*.jsonl)
    ;;
esac
cuts=()
for seed in 1 2 3 4 5; do
  mkdir "$work/seed$seed"
  cuts+=(--cuts "$work/seed$seed")
done
for race in "${races[@]}"; do
  name=$(basename "$race")
  seq 5 | xargs -P "$(getconf _NPROCESSORS_ONLN)" -I SEED \
    "$work/rehearse" -race "$race" -seed SEED "${@:2}" -cuts "$work/seedSEED/${name%%.*}.cuts.jsonl" >/dev/null
done
python3 -B ../shared/referee/referee.py "${cuts[@]}" "${races[@]}"
