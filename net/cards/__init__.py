"""Cards under encryption, and the proofs that they are handled honestly."""
