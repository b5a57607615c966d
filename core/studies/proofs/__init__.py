"""The steps of the proofs of the generalisation bounds, each as an experiment."""
