"""One import from start to end: read and check the whole file, store it out of sight, publish it."""

from contextlib import ExitStack, closing, suppress

from sqlalchemy import func, select
from sqlalchemy.exc import DBAPIError

from game.importing import judgments, sources, staging, stories
from game.importing.cells import Unusable
from game.importing.orders import Kind, Order, Progress, Report
from game.importing.pair_rows import PAIRS, PairRows, pair_in
from game.importing.pairs import PairWriter
from game.importing.spellings import Spellings
from game.importing.staging import Pacer, Stage
from game.importing.tables import imports
from game.importing.vote_rows import COLUMNS, VoteRows
from game.importing.workers import Workers
from game.play import rewards
from game.storage import tables
from game.storage.database import Database
from generation.stories import STORIES
from generation.tables import BadRow
from nlp_modules.errors import DeerstalkerError

WEIGHED_AT_ONCE = 100


def run(
    database: Database, order: Order, watson: stories.Watson, progress: Progress, import_id: int | None = None
) -> Report:
    """The caller has `staging.turn`. One that must know `import_id` at once gets it from `staging.begin`."""
    if import_id is None and not order.dry_run:
        with database.write() as tx:
            import_id = staging.begin(tx, order)
    staging.sweep(database, sparing=import_id)
    stage = Stage(database, None if order.dry_run else import_id, progress)
    report = Report(order.kind, order.collection or order.default_collection, order.dry_run)
    try:
        with ExitStack() as spools:
            workers = _store(stage, order, report, watson, spools)
        report.refused = _is_refused(order, report)
        report.bad_rows.sort(key=lambda row: (row.part, row.line))
        if not (report.refused or order.dry_run):
            _publish(stage, order, report, workers)
    except BaseException as error:
        cause = str(error) if isinstance(error, DeerstalkerError) else staging.CUT_OFF
        with suppress(DBAPIError):  # then the next import sweeps up
            _end(database, import_id, error=cause)
        raise
    if workers and not (report.refused or order.dry_run):
        staging.unsettle(database, import_id)
        _weigh(database, progress)
    _end(database, import_id, report=report)
    return report


def _is_refused(order: Order, report: Report) -> bool:
    return bool(report.bad) and (not order.skip_bad_rows or report.bad >= report.rows)


def _store(
    stage: Stage, order: Order, report: Report, watson: stories.Watson, spools: ExitStack
) -> Workers | None:
    """Return the workers, if judgments were stored."""
    columns = {Kind.STORIES: STORIES, Kind.PAIRS: PAIRS, Kind.JUDGMENTS: COLUMNS}[order.kind]
    entries = sources.entries(order, columns, report, stage.progress)
    if order.kind is Kind.STORIES:
        with stage.database.read() as tx:
            longest = tx.rules.story_length
        told = spools.enter_context(closing(stories.read(entries, report, longest)))
        if not _is_refused(order, report):
            stories.StoryWriter(stage, order, report, watson).store(told)
        return None

    spellings = Spellings(order.labels)
    pairs = spools.enter_context(closing(PairRows(spellings, report)))
    votes = spools.enter_context(closing(VoteRows(spellings, report)))
    if order.kind is Kind.JUDGMENTS:
        votes.read(entries, pairs)
        with stage.database.read() as tx:
            report.collection = judgments.collection_for(tx, order, votes) or report.collection
    for entry in entries:
        try:
            row = pair_in(entry, None if order.afresh else spellings)
            if order.annotators:
                votes.read_annotators(row, entry.cells)
            report.known += not pairs.add(row)
        except Unusable as error:
            report.reject(BadRow(entry.line, str(error), entry.part))
    if _is_refused(order, report):
        return None
    meanings, known = spellings.meanings(), report.known
    PairWriter(stage, order, report, meanings).store(pairs)
    if order.kind is Kind.JUDGMENTS:
        report.known = known  # its rows are judgments, whether or not their pairs were there
    known = report.known
    writer = judgments.VoteWriter(stage, order, report, meanings)
    writer.store(votes)
    if order.kind is Kind.PAIRS:
        report.known = known
    return writer.workers if report.added["judgment"] else None


def _publish(stage: Stage, order: Order, report: Report, workers: Workers | None) -> None:
    stage.progress("Publishing", 0)
    fitted = workers.fit() if workers else []
    with stage.write() as tx:
        about = {name: text for name, text in (("licence", order.licence), ("credit", order.credit)) if text}
        if about:
            tx.update(tables.collections, stage.collection(tx, report.collection), **about)
        if workers:
            workers.publish(tx, fitted)
        stage.publish(tx)


def _weigh(database: Database, progress: Progress) -> None:
    """If this is cut off, the server or the next export weighs the rest."""
    with database.read() as tx:
        stale = tx.scalar(select(func.count()).where(tables.pairs.c.stale))
    pacer, done, some = Pacer(database), 0, stale
    while some:
        progress("Weighing labels", min(1.0, done / stale))
        with pacer.write() as tx:
            done += (some := rewards.review_stale(tx, WEIGHED_AT_ONCE))


def _end(
    database: Database, import_id: int | None, report: Report | None = None, error: str | None = None
) -> None:
    if import_id is None:
        return
    with database.write() as tx:
        failed = report is None or report.refused
        outcome = {
            "report": report and report.as_json(),
            "error": report.summary() if report and failed else error,
        }
        tx.update(imports, import_id, state="failed" if failed else "done", **outcome)
    staging.sweep(database)
