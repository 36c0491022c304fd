"""`python -m duesbook_service` is the `duesbook` command."""

from duesbook_service.cli import main

main()
