# The best mean test log-likelihoods that we found in print, in nats.
- {dataset: nltcs, value: -5.99, model: HCLT, source: "Selvam et al. (2023), PMLR 206, Table 1"}
- {dataset: dna, value: -79.05, model: HCLT, source: "Selvam et al. (2023), PMLR 206, Table 1"}
- {dataset: mushrooms, value: -9.40, model: BiHM, source: "Bornschein et al. (2016), PMLR 48, Table 1"}
- {dataset: nips, value: -271.11, model: RWS-NADE, source: "Bornschein et al. (2016), PMLR 48, Table 1"}
- {dataset: audio, value: -39.02, model: continuous mixtures, source: "Watson et al. (2023), PMLR 206, Table 1"}
- {dataset: mnist, value: -86.34, model: an RBM, source: Salakhutdinov & Murray (2008)}
- {dataset: mnist, value: -84.6, model: an RBM under another protocol, source: "Grosse & Salakhutdinov (2015), PMLR 37"}
- {dataset: caltech, value: -107.78, model: an RBM, source: "Cho, Raiko & Ilin (2013), as quoted by Gan et al. (2015), PMLR 38"}
