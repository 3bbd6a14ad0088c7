"""Where the `footnote` command starts."""

import sys


def main() -> None:
    try:
        from tui import cli  # Inside the `try`, since Ctrl-C can come while it loads.

        cli.main()
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
