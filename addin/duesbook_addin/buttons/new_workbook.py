"""New Workbook: an empty entry workbook, with drop-downs from the book."""

from duesbook_addin.downloads import save_and_open
from duesbook_addin.session import Session


def press(session: Session) -> None:
    client = session.client()
    about = client.about()
    content = client.workbook("template")
    path = save_and_open(session, content, about.name, f"entries {about.today}")
    session.dialogs.tell(f"Your new workbook is saved as {path}.")
