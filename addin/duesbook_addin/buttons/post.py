"""Post: send every row of the workbook, and show beside each what happened."""

from duesbook_addin.posting import post_workbook
from duesbook_addin.session import Session


def press(session: Session) -> None:
    post_workbook(session, check=False)
