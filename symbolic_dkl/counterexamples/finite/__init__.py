"""The search for a finite model in which a claim about families, vectors, functions or chance fails."""
