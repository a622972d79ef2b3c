"""Playing the games of a plan that its results file lacks, here or on a cluster."""
