"""From a study file to tidy summaries: data sets, training, evaluation, publication."""
