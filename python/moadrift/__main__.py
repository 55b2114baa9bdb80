from moadrift.cli import main

main()
