"""`python -m symbolic_dkl` is the `symbolic-dkl` command."""

from symbolic_dkl.cli import main

if __name__ == "__main__":
    main()
