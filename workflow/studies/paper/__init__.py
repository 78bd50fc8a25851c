"""Ji and Zhang (2014): its figures, its tables and the verdicts on its claims."""

TOY, NOISY_TOY = "toy-0.001", "toy-0.1"  # each is a data set, and the experiment of its grid
