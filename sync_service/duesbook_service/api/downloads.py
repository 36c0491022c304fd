"""A file as an answer, for the API and the console."""

from collections.abc import Callable
from io import BytesIO
from typing import BinaryIO

from flask import Response, send_file

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
PDF = "application/pdf"


def attachment(name: str, media_type: str, write: Callable[[BinaryIO], object]) -> Response:
    out = BytesIO()
    write(out)
    out.seek(0)
    return send_file(out, media_type, as_attachment=True, download_name=name, conditional=False)
