"""Each peer, in the best formulations that we found for it."""
