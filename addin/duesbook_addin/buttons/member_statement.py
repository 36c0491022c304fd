"""Member Statement: one member's account, in a workbook of its own that is safe to send them."""

from duesbook_addin.downloads import save_and_open
from duesbook_addin.selection import SelectedRow
from duesbook_addin.session import Session
from duesbook_ledger.reports.table import MEMBER_NO
from duesbook_ledger.text import listed

_STATEMENT = "statement"
_IN_ITS_PLACE = ("history", "balances")  # the last is left in front


def press(session: Session) -> None:
    client = session.client()
    selected = SelectedRow(session.book, client.mappings()).text(MEMBER_NO.title)
    member = selected or session.dialogs.ask("Whose statement? Type their Member No.")
    if member is None:
        return
    today = client.about().today
    offered = {report["name"] for report in client.get("reports", "reports")["reports"]}
    contents = {
        name: client.workbook(f"reports/{name}", member=member, format="xlsx")
        for name in ((_STATEMENT,) if _STATEMENT in offered else _IN_ITS_PLACE)
    }
    paths = [
        save_and_open(session, content, f"Member {member}", f"{name} {today}")
        for name, content in contents.items()
    ]
    names = listed([path.name for path in paths])
    session.dialogs.tell(f"Saved {names} in {paths[0].parent}.")
