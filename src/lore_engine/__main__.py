"""The entry point of the `lore` command."""

import gc
import os
import sys


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":  # In which no name with an accent can be opened, or typed.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    # Start-up is mostly imports, which make objects by the hundred thousand and no garbage to collect.
    gc.disable()
    gc.set_threshold(100_000)
    from lore_engine.cli.main import main as run

    run()


if __name__ == "__main__":
    main()
