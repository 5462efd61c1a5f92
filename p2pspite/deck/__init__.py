"""Group, seeds, masking and proofs: mental poker for two. It knows nothing of this game; a face is a number."""
