
figures:
  clusters_shares:
    title: Lost clusters and their return
    reads: &recovery [runs, recovery]
    caption: >-
      A dot is one cluster of one set, and a faithful model puts it on the diagonal. A cluster is
      lost, in the shaded area, if the model gives it under a fifth of its share. Shares below 0.1%
      are drawn at 0.1%.

tables:
  clusters_training:
    title: Training on clustered sets
    reads: *recovery
    caption: >-
      The shortfall is the generator's log-likelihood less the model's, in nats a training row. A
      sound model has a shortfall of at most 1 nat, and is within 0.1 of the generator's shares in
      total variation.
  clusters_honesty:
    title: AIS and the check on clustered sets
    reads: *recovery
    caption: >-
      Whether the 95% interval of AIS held the exact log Z, and whether the check at the end of
      training warned. A bad model is over 0.25 off in its shares.
  clusters_many:
    title: Training on many clusters
    reads: *recovery
    caption: >-
      The generator's log-likelihood of the test rows less the model's, in nats a row: the median
      over the sets, and in brackets the worst. The models are scored by AIS.
  clusters_equi_energy:
    title: Equi-energy moves on a ladder that works
    reads: *recovery
    caption: >-
      Means over the sets that both trained on, and paired differences with 95% intervals.
  clusters_coverage:
    title: Coverage of the AIS interval
    reads: [coverage]
    caption: >-
      The share of trained, enumerable models whose exact log Z lay in the 95% interval of 100 AIS
      runs, beside that of the usual symmetric interval around the same estimate.
