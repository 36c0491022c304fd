"""Connect: tell this computer which service to use, and who is using it."""

from duesbook_addin import connection
from duesbook_addin.client import Client, checked_address
from duesbook_addin.session import Session

_TIMEOUT_SECONDS = 20  # Excel is frozen while a mistyped address fails to answer


def press(session: Session) -> None:
    dialogs = session.dialogs
    typed = dialogs.ask(
        "What is the address of your duesbook service? It looks like https://dues.example.org.",
        connection.stored_address() or "",
    )
    if typed is None:
        return
    address = checked_address(typed)
    connection.stored_token(address)  # so that nobody hunts for a token that can't be kept
    token = dialogs.ask(f"Paste the token that you were given for {address}.")
    if token is None:
        return
    about = Client(address, token, timeout=_TIMEOUT_SECONDS).about()
    connection.store(address, token)
    dialogs.tell(f"Connected to {about.name} as {about.user} ({about.role}).")
