"""Goals about distributions, conditioning and samples, brought back to goals about plain expectations."""
