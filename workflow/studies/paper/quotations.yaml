# Numbers quoted from N. Ji and J. Zhang, "Parallel tempering with equi-energy moves for training
# of restricted Boltzmann machines", IJCNN 2014, DOI 10.1109/IJCNN.2014.6889634.
# They are shown beside ours, and enter no verdict on the claims of claims.yaml.

sweeps: 300000  # of one toy run, over which Tables 1 and 2 count

# Tables 1 and 2 are symmetric. Row i lists the swaps of chain i with chains i + 1, i + 2, ...
table1:
  - [113909]
  - [138476]
  - [148781]
  - [164389]
  - [186086]
  - [206910]
  - [222331]
  - [234624]
  - [243791]

# The paper has 1609 for chains 1 and 4 above its diagonal and 1069 below; one is a misprint.
table2:
  - [113724, 5336, 1609, 681, 336, 165, 128, 96, 62]
  - [91362, 12515, 2387, 645, 284, 166, 103, 89]
  - [71759, 15245, 3208, 872, 339, 201, 112]
  - [62697, 19362, 5614, 1690, 567, 261]
  - [68289, 26225, 8896, 2934, 986]
  - [86555, 31348, 10040, 3327]
  - [107443, 32725, 10529]
  - [101204, 44230]
  - [36794]

# The paper labels these rows "chain 1" and "chain 2" and says that it timed an epoch and a training
# sample. Which is which we infer from their sizes.
table3:
  toy-0.001:
    per: training image
    images: 1
    seconds: {CD10: 0.00912, PCD10: 0.00937, PT10: 0.01161, PTEE10: 0.01027}
  mnist:
    per: epoch
    images: 10000
    seconds: {CD10: 31.03092, PCD10: 31.17306, PT10: 31.33132, PTEE10: 31.28487}
