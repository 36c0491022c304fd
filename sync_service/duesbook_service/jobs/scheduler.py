"""Running what is due: once, for `run-jobs`, or on every tick, for `serve`.

`schedule` only ticks. What is due and what has run are in the database, so any number of servers
and cron jobs can tick at once.
"""

import logging
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date, datetime
from typing import NamedTuple

import schedule

from duesbook_ledger.core.jobs import clock, runs
from duesbook_ledger.core.jobs.job import NIGHT, Job, Run, nightly
from duesbook_ledger.core.jobs.options import load_options
from duesbook_ledger.core.storage.book import Book
from duesbook_ledger.core.values.errors import DuesbookError
from duesbook_ledger.core.values.job_states import RunStatus
from duesbook_service.jobs.catalogue import JOBS
from duesbook_service.jobs.inbox import catching_up

TICK_SECONDS = 15
_STOP_SECONDS = 5

_log = logging.getLogger(__name__)


class Ran(NamedTuple):
    job: str
    status: RunStatus
    outcome: str


def run_due(
    book: Book, as_of: date | None = None, *, retry_now: bool = False, jobs: Sequence[Job] = JOBS
) -> Iterator[Ran]:
    """`retry_now` doesn't leave a failed run to wait its usual time."""
    if jumped_from := clock.watch(book):
        trusted_until = (jumped_from + clock.LONGEST_GAP).date()
        if not (as_of and as_of < book.today() and as_of <= trusted_until):
            yield Ran("clock", RunStatus.FAILED, clock.question(book, jumped_from))
            return
        # A past day that a person names owes nothing to the clock, so that night's work may run.
        jobs = [job for job in jobs if job.period is nightly and not job.by_the_clock]
    if as_of and as_of > book.today():
        raise DuesbookError("Jobs can't run as of a future date: nobody is late for it yet.")
    now = book.now().astimezone(book.settings.zone)
    if as_of:
        now = datetime.combine(as_of, max(now.time(), NIGHT), now.tzinfo)
    run = Run(book, load_options(book), now.date())
    for number, job in enumerate(jobs):
        if (job.period is nightly or job.waits_for_inbox) and catching_up(run):
            continue  # or someone who paid during an outage would be charged and reminded
        if job.period is nightly and {each.name for each in jobs[:number]} & {*runs.held(book)}:
            continue  # likewise if a job that comes first is unfinished, in another process
        period = job.period(now)
        if job.wanted(run) and (
            attempt := runs.claim(book, job.name, period, run.day, retry_now=retry_now)
        ):
            with _held(book, job, period, attempt):
                ran = _attempt(job, run)
            runs.finish(book, job.name, period, attempt, ran.status, ran.outcome)
            yield ran


def _attempt(job: Job, run: Run) -> Ran:
    try:
        return Ran(job.name, RunStatus.DONE, job.work(run))
    except DuesbookError as error:
        cause = str(error)
    except OSError as error:
        cause = f"{error.filename or 'A file'} can't be used: {error.strerror or error}."
    except Exception as error:  # one job's bug must not stop the others
        _log.exception("The %s job failed", job.name)
        cause = f"It failed with {type(error).__name__}; see the log."
    return Ran(job.name, RunStatus.FAILED, cause)


@contextmanager
def _held(book: Book, job: Job, period: str, attempt: int) -> Iterator[None]:
    finished = threading.Event()

    def keep_holding() -> None:
        while not finished.wait(runs.HOLD.total_seconds() / 3):
            with suppress(DuesbookError):  # the job itself will meet the same fault, and report it
                runs.renew_hold(book, job.name, period, attempt)

    threading.Thread(target=keep_holding, name=f"holding {job.name}", daemon=True).start()
    try:
        yield
    finally:
        finished.set()


@contextmanager
def ticking(book: Book) -> Iterator[None]:
    """Run what is due, now and on every tick, for the length of a block."""
    stopping, ticker = threading.Event(), schedule.Scheduler()
    last_failure: Ran | None = None

    def tick() -> None:
        nonlocal last_failure
        try:
            for ran in run_due(book):
                if ran.status is RunStatus.FAILED and ran != last_failure:
                    last_failure = ran
                    _log.warning("The %s job failed: %s", ran.job, ran.outcome)
                if stopping.is_set():
                    break
        except DuesbookError as error:
            _log.warning("No job could run: %s", error)
        except Exception:  # `schedule` would stop ticking
            _log.exception("No job could run")

    def keep_ticking() -> None:
        ticker.every(TICK_SECONDS).seconds.do(tick)
        ticker.run_all()
        while not stopping.wait(1):
            # `schedule` goes by the machine's wall clock, and would idle for an hour in autumn.
            if (ticker.idle_seconds or 0) > TICK_SECONDS:
                ticker.run_all()
            ticker.run_pending()

    thread = threading.Thread(target=keep_ticking, name="duesbook scheduler", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join(_STOP_SECONDS)  # a job that takes longer is taken up again on the next start
