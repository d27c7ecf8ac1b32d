"""Takes a declaration's histories through the horizon, a round at a time."""

import shutil
from collections.abc import Sequence
from functools import partial

from scout_core import ConfigError, ScoutError, log, progress

from . import HOUSE
from ._chain import Head, extend_chain
from ._entries import End, Ending, Resume, Start, line_of
from ._hashing import RECORDS, seed_from
from ._journal import Happening, Journal, Note
from ._ledger import DECLARATION, LEDGER, STATES, Ledger, read_frozen
from ._lineage import Lineage
from ._protocols import Round
from ._regime import Regime, regime_of
from ._state import Objects, read_folder, write_folder
from ._step import Stepper


def run(journal: Journal, declared: Note, pause_after: int | None = None) -> Ledger:
    """Resume the declaration's unfinished run, or else start one. Call it while `writing`."""
    declaration = read_frozen(journal.frozen(declared.declaration), declared.declaration)
    workspace = journal.workspace
    with regime_of(workspace, declaration, journal.source(declared).parent) as regime:
        house = workspace.find(HOUSE, declaration.house.plugin)
        described = f"{house.name} v{house.version}. {house.summary}"
        ledger = _resumed(journal, declared) or _started(journal, declared, described)
        try:
            if not ledger.end:
                _advance(regime, ledger, pause_after)
        except ScoutError as error:
            end(journal, ledger, "failed", str(error))
            raise ScoutError(f"run {ledger.start.run} failed: {error}") from error
    if ledger.is_complete or ledger.end:
        end(journal, ledger, "finished")
    else:
        journal.add(_note(ledger, "paused"))
    return ledger


def end(journal: Journal, ledger: Ledger, status: Ending, cause: str = "") -> None:
    # The ledger has ended already if a crash came before the journal was written.
    if not ledger.end:
        verdicts = {name: RECORDS.unstructure(v) for name, v in ledger.verdicts(status).items()}
        ledger.end = End(status, journal.now(), cause, verdicts)
        ledger.append(ledger.end)
    journal.add(_note(ledger, ledger.end.status))


def _note(ledger: Ledger, event: Happening) -> Note:
    verdicts = ledger.end.verdicts if ledger.end else {}
    return Note(
        event=event,
        name=ledger.declaration.name,
        label=ledger.declaration.label,
        declaration=ledger.start.declaration,
        run=ledger.start.run,
        head=ledger.head,
        verdicts={name: verdict["status"] for name, verdict in verdicts.items()},
        cause=ledger.end.cause if ledger.end else "",
    )


def _resumed(journal: Journal, declared: Note) -> Ledger | None:
    for each in journal.attempts():
        if each.run and (each.declaration, each.status) == (declared.declaration, "unfinished"):
            ledger = journal.ledger(each.run)
            if not ledger.end:
                log.info("Resuming run %d.", each.run)
                ledger.append(Resume(journal.now()))
                ledger.resumptions += 1
            return ledger
    return None


def _started(journal: Journal, declared: Note, house: str) -> Ledger:
    attempts = journal.attempts()
    number = 1 + max((each.run or 0 for each in attempts), default=0)
    earlier = tuple(a for a in attempts if a.run or a.declaration != declared.declaration)
    folder = journal.folder(number)
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(journal.frozen(declared.declaration), folder / DECLARATION)
    start = Start(number, declared.declaration, house, journal.now(), earlier)
    extend_chain(folder / LEDGER, Head(), [line_of(start)])
    journal.add(_note(ledger := Ledger(folder), "started"))
    return ledger


def _advance(regime: Regime, ledger: Ledger, pause_after: int | None) -> None:
    declared, objects = ledger.declaration, Objects(ledger.folder / "objects")
    regime.check_pins()
    for name in (declared.state.seed, declared.state.replacement):
        objects.keep(regime.state(name))
    histories = {each.history: _draw(regime, each.history) for each in ledger.lineages}
    rounds = declared.horizon.rounds[:pause_after]
    left = sum(len(rounds[each.round :]) for each in ledger.lineages if not each.stopped)
    with progress("Rounds", left) as advance:
        for round in rounds:
            due = [each for each in ledger.lineages if each.round < round and not each.stopped]
            for lineage in due:
                _step(regime, ledger, objects, lineage, histories[lineage.history][round - 1])
                advance(1)
            if due:
                regime.check_pins()


def _draw(regime: Regime, history: int) -> Sequence[Round]:
    horizon = regime.declaration.horizon
    rounds = regime.process.draw(seed_from("requests", regime.declaration.requests.seed, history))
    size = (horizon.requests_per_round, horizon.probes_per_round)
    if [(len(each.requests), len(each.probes)) for each in rounds] != [size] * len(horizon.rounds):
        raise ConfigError(
            f"the request process must draw {len(horizon.rounds)} rounds, each of {size[0]} "
            f"requests and {size[1]} probes, as the horizon says"
        )
    return rounds


def _step(regime: Regime, ledger: Ledger, objects: Objects, lineage: Lineage, round: Round) -> None:
    folder = ledger.folder / STATES / str(lineage.history)
    # While this file exists, the harness is writing, so the folder may lag behind the ledger.
    unsettled = folder.with_suffix(".writing")

    def settle() -> None:
        write_folder(folder, objects.load(lineage.manifest))
        unsettled.unlink(missing_ok=True)

    if unsettled.exists() or not (lineage.round or folder.exists()):
        folder.parent.mkdir(exist_ok=True)
        unsettled.touch()
        settle()
    entries = Stepper(regime, objects, lineage).take(round, partial(read_folder, folder))
    unsettled.touch()
    ledger.append(*entries)
    settle()
    if lineage.stopped:
        where = f"history {lineage.history} stopped in round {lineage.round}"
        log.warning("%s: %s", where, lineage.stopped)
