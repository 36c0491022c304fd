"""Who is shown members' birthdays, addresses and notes, in the console and by the API."""

import io
import zipfile

import pytest

from duesbook_ledger.core.values.roles import Role

MOVES = "# Members\nMember No | Name | Address\nM1 | Ada Okafor | {} Quay Road"


def text_of(response):
    if not response.data.startswith(b"PK"):
        return response.text
    with zipfile.ZipFile(io.BytesIO(response.data)) as workbook:
        return b"".join(map(workbook.read, workbook.namelist())).decode(errors="replace")


@pytest.mark.parametrize("role", [Role.AUDITOR, Role.SECRETARY])
def test_an_address_is_only_in_the_register_and_audit_trail_and_not_for_an_auditor(
    club, visit, role
):
    for house in (1, 2, 1):  # the last is held
        club.post(MOVES.format(house))
    visitor, token = visit(role), {"Authorization": f"Bearer {club.tokens[role]}"}
    both = ["reports/register", "reports/audit-trail"]
    pages = [*both, "reports/register/csv", "to-do"]
    routes = [*both, "questions", "template", "year-end/2026", "export?format=csv"]
    answers = [visitor.get(f"/{page}") for page in pages]
    answers += [visitor.client.get(f"/api/v1/{route}", headers=token) for route in routes]

    paths = list(zip([*pages, *routes], answers, strict=True))
    showing = {path for path, answer in paths if "Quay Road" in text_of(answer)}
    refused = {path for path, answer in paths if answer.status_code != 200}
    register = {"reports/register", "reports/register/csv"}
    expected = (set(), register) if role is Role.AUDITOR else ({*both, *register}, set())
    assert (showing, refused) == expected
