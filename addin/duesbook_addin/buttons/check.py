"""Check: show beside each row what Post would do, and post nothing."""

from duesbook_addin.posting import post_workbook
from duesbook_addin.session import Session


def press(session: Session) -> None:
    post_workbook(session, check=True)
