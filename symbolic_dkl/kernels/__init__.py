"""Deep kernels: their closed forms, values and properties."""
