# The default: `small` on 16 cores and a GPU. It has never been run.
size: small
seed: 0
games:
  count: 420  # in each round, each on a newly sampled Lagrangian
  # Large theories are few, since a point of theirs costs ten times as much.
  multiplets: [1, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3, 4, 4, 4, 4, 4, 4, 4, 5, 5, 5, 5, 6, 6, 7, 8, 10]
  turns: [4, 4, 5, 5, 6, 10]
  width: 64
pretraining: {rounds: 14, steps: 260, batch: 48, learning_rate: 1.0e-3, memory: 10, bfloat16: true}
ppo: {rounds: 4, steps: 80, batch: 48, learning_rate: 1.0e-4, bfloat16: true}
