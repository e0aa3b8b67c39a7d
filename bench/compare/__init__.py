"""Eulagrange beside its peers: the same equations, checked equal, timed in one run."""
