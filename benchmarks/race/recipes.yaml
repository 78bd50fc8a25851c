# Each peer's best recipes: [rate, hidden units, batch, chains, Gibbs steps, weight decay].
# scikit-learn has only the first three settings.
#
# Validation rows chose them all. `short` comes from a search in trials of ten seconds, which moved
# one setting at a time for as long as the score rose. `long` is the best of up to three runs of
# five minutes, which had twice the size, batch, chains and steps, and then another rate or decay.
#
# `race` names the peer and the recipe with the best validation score, for runs of so many seconds.
mnist:
  PyTorch: {short: [0.62, 256, 32, 64, 2, 0.001], long: [0.15, 512, 64, 128, 4, 0.001]}
  rbms: {short: [3, 128, 128, 64, 2, 0.0002], long: [3, 256, 256, 128, 4, 0.0002]}
  scikit-learn: {short: [0.12, 256, 32], long: [0.12, 512, 64]}
  race: {20: [PyTorch, short], 75: [PyTorch, long], 300: [PyTorch, long]}
genomes:
  PyTorch: {short: [0.1, 256, 64, 64, 2, 0.0002], long: [0.25, 256, 128, 128, 2, 0.005]}
  rbms: {short: [1.2, 256, 256, 128, 1, 0.001], long: [1.2, 512, 512, 256, 2, 0.001]}
  scikit-learn: {short: [0.05, 32, 32], long: [0.02, 64, 64]}
  # The peers are level here, and long runs of PyTorch and rbms overfit. So each peer gets one length.
  race: {6: [PyTorch, short], 20: [rbms, short], 100: [scikit-learn, long]}
fingerprints:
  PyTorch: {short: [0.04, 512, 64, 64, 2, 0.0002], long: [0.25, 256, 128, 128, 2, 0.005]}
  rbms: {short: [3, 512, 128, 64, 4, 0.0002], long: [3, 1024, 256, 128, 8, 0.0002]}
  scikit-learn: {short: [0.02, 256, 32], long: [0.008, 512, 64]}
  race: {20: [PyTorch, long], 75: [PyTorch, long], 300: [PyTorch, long]}
ww:
  PyTorch: {short: [0.62, 128, 16, 64, 2, 0.001], long: [0.15, 256, 32, 128, 4, 0.001]}
  rbms: {short: [3, 64, 128, 128, 1, 0.0002], long: [3, 128, 256, 256, 2, 0.0002]}
  scikit-learn: {short: [0.12, 256, 32], long: [0.12, 512, 64]}
  race: {20: [PyTorch, short], 75: [PyTorch, long], 300: [PyTorch, long]}
