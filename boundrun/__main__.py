from boundrun.cli import main

main()
