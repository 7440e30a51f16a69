from synet.cli import main

main()
