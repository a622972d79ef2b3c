"""`python -m raceway_cli`, which is the same as the `raceway` command."""

import sys

if __name__ == "__main__":
    if not sys.flags.safe_path:
        del sys.path[0]  # the current folder, where a bot may be called random.py

    from raceway_cli.cli.main import main

    main()
