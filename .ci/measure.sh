#!/usr/bin/env bash
# Scores the director beside its peers with the referee in ../shared.
# Usage: .ci/measure.sh races | long-races | all | sprint | multiclass | oval [flags for rehearse]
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
for race in "${races[@]}"; do
  name=$(basename "$race")
  "$work/rehearse" -race "$race" -seed 1 "${@:2}" -cuts "$work/${name%%.*}.cuts.jsonl" >/dev/null
done
python3 -B ../shared/referee/referee.py --cuts "$work" "${races[@]}"
