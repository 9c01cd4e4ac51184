# The run behind the shipped weights, which fits on two cores.
size: small
seed: 3
games:
  count: 460
  multiplets: [1, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 4, 4, 4, 4, 4, 4, 4, 5, 5, 5, 6, 7]
  turns: [3, 3, 3, 4, 4, 5, 8, 14]
  width: 64
  teacher_share: 0.3
pretraining: {rounds: 16, steps: 900, batch: 6, learning_rate: 6.0e-4, memory: 6, bfloat16: true}
ppo: {rounds: 2, steps: 120, batch: 8, learning_rate: 6.0e-5}
