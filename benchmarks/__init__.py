"""Speed, as ratios to plain baselines measured in the same run. See docs/operations/performance.md."""
