"""The untrusted search for proofs and counterexamples. The core replays whatever it finds."""
