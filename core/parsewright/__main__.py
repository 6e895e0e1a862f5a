"""Runs the command line as `python -m parsewright`."""

from parsewright.cli import main

if __name__ == "__main__":
    main(prog_name="parsewright")
