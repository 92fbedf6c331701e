from hexanalog.cli import main

main()
