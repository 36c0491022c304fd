"""How far a send, a callback, an inbox file or a run has got. Reports read these too."""

from enum import StrEnum

SENDING, SENT, CANCELLED, FAILED = "sending", "sent", "cancelled", "failed"
QUEUED = "queued"
UNCONFIRMED = "unconfirmed"  # it may or may not have gone
PRINT = "print"  # the channel of a letter that goes on paper


class CallbackState(StrEnum):
    RECEIVED = "received"
    WAITING = "waiting"
    APPLIED = "applied"
    DISMISSED = "dismissed"


class FileState(StrEnum):
    SETTLING = "settling"  # new or changed, and perhaps still being copied
    UNENDED = "unended"  # in older books only: its last line was not read, so it is read again
    READ = "read"
    UNUSABLE = "unusable"


class RunStatus(StrEnum):
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
