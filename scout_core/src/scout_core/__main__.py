from ._cli.shell import main

main()
