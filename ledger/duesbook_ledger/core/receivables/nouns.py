"""The messages that speak of modules' records, in the words that each `naming.py` declares."""

from dataclasses import dataclass

from duesbook_ledger.core.module import Declaration, declared
from duesbook_ledger.core.values.refusals import Refusal, RowError
from duesbook_ledger.core.values.text import listed


@dataclass(frozen=True)
class Nouns(Declaration):
    file = "naming"

    paid_for: str  # to follow "A payment is for"
    own_charges: tuple[str, ...] = ()  # that Corrections can't change, to follow "Charge 7 is"
    records: tuple[str, ...] = ()  # whose sheets of actions can
    contract: str | None = None  # that money may wait for, to follow "kept as credit for"


def names_two_things() -> RowError:
    choices = ["a year", *(each.paid_for for each in declared(Nouns))]
    return Refusal.NAMES_TWO_THINGS.error(choices=listed(choices, "or"))


def not_corrected_here(charge_no: int) -> RowError:
    kinds = listed([kind for each in declared(Nouns) for kind in each.own_charges], "or")
    records = listed([record for each in declared(Nouns) for record in each.records], "or")
    return Refusal.NOT_CORRECTED_HERE.error(charge=charge_no, kinds=kinds, records=records)


def the_contract() -> str:
    return listed([each.contract for each in declared(Nouns) if each.contract], "or")
