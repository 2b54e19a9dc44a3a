"""The untrusted search for proofs. The core replays whatever it finds."""
