"""The entry point of the `lore` command."""

import gc


def main() -> None:
    # Start-up is mostly imports, which make objects by the hundred thousand and no garbage to collect.
    gc.set_threshold(100_000)
    from lore_engine.cli.main import main as run

    run()


if __name__ == "__main__":
    main()
