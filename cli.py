"""Run showthat from a clone: python cli.py --help"""

from showthat.commands import main

if __name__ == "__main__":
    main()
