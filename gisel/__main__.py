"""`python -m gisel`."""

from .cli import entry

if __name__ == "__main__":
    entry()
