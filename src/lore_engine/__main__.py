from lore_engine.cli.main import main

main()
