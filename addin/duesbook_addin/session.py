"""What a button has to work with: the workbook, the person, and the service."""

from typing import Any

from duesbook_addin import connection
from duesbook_addin.client import Client
from duesbook_addin.dialogs import Dialogs


class Session:
    def __init__(self, book: Any) -> None:
        self.book = book  # an xlwings Book
        self.dialogs = Dialogs(book)

    def client(self) -> Client:
        return connection.stored_client()
