"""Optimisers that know no method: each solves one kind of problem."""
