# For a cluster and several GPUs. It has never been run.
size: medium
games: {count: 2000, turns: [5, 10, 25], width: 128}
pretraining: {rounds: 40, steps: 500, batch: 64, learning_rate: 4.0e-4, bfloat16: true}
ppo: {rounds: 20, steps: 200, batch: 64, learning_rate: 5.0e-5, bfloat16: true}
