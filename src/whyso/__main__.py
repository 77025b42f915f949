"""`python -m whyso`"""

from whyso.cli.main import main

main()
