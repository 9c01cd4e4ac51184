# Every setting of a run, at its default. Copy what you change: haithem discover ... --config FILE
seed: 0
strategy: llam
probes: 72000  # the budget of `discover`; in `survey` 180000 for each Lagrangian
turns: 20  # the budget of `search`, at up to 128 probes a turn
keep: null  # points of a region to keep in each leaf: every probe; in `survey` 200
rounded: false  # keep the computed quantities to about four digits

experiments:  # docs/experiments.md
  halo: core
  relic_policy: match
  relic_tolerance: 0.1
  tree_level: false
  limits: []  # files of your own
  without_limits: []  # ids

projections: []  # files of your own, about which the tree may ask too
without_projections: []  # ids

agents:  # docs/agents.md has the rest
  model: null  # the embedded analyst
  runs: 5
