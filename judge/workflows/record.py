"""Recording several problems, and saving their answers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from judge import interrupts
from judge.errors import JudgeError
from judge.execution.executor import Executor
from judge.execution.runner import Runner
from judge.execution.threads import with_progress
from judge.files import locked, write_atomically
from judge.formats.loaded import RECORDED_FILE
from judge.formats.project import NO_PROJECT_HINT, ProjectFiles
from judge.formats.recorded import read_recordings, recordings_text
from judge.judging.session import Session
from judge.model.gaps import allowing
from judge.model.recording import RecordReport
from judge.planning.selection import Selection
from judge.recording.recorder import ProblemRecorder


def record(
    session: Session,
    project: ProjectFiles,
    selections: Sequence[Selection],
    update: bool,
    select_again: Callable[[], Sequence[Selection]],
) -> RecordReport:
    """With `update`, today's answers replace those that were recorded before."""
    if (root := project.root) is None or not all(
        project.knows(selection.name) for selection in selections
    ):
        raise JudgeError("only a project's own problems can be recorded", hint=NO_PROJECT_HINT)
    in_report = {gap.text for selection in selections for gap in selection.gaps}
    for warning in (warning for selection in selections for warning in selection.warnings):
        if warning not in in_report:
            session.warn(warning)
    runner = Runner(Executor(session))
    recorders = [
        ProblemRecorder(runner, selection, root, project.recordings.get(selection.name, {}), update)
        for selection in selections
        if not selection.read_only_folder  # A package has all of its answers.
    ]
    done: set[ProblemRecorder] = set()

    def work(recorder: ProblemRecorder) -> None:
        recorder.record()
        done.add(recorder)

    interrupted = False
    try:
        with_progress(session, "recording", work, recorders)
        interrupts.hold()
    except KeyboardInterrupt:
        interrupted = True
    finally:
        finished = [recorder for recorder in recorders if recorder in done]
        _save(root, finished)
    if not interrupted and any(selection.gaps for selection in selections):
        selections = select_again()  # Saving may have closed some.
    allowed = {kind for selection in selections for kind in selection.problem.allow}
    gaps = [
        gap for selection in selections for gap in allowing(selection.gaps, selection.problem.allow)
    ]
    gaps += allowing(session.gaps, allowed)
    reports = tuple(recorder.report for recorder in finished)
    return RecordReport(reports, tuple(dict.fromkeys(gaps)), interrupted)


def _save(root: Path, recorders: Sequence[ProblemRecorder]) -> None:
    with locked(root):
        recordings = read_recordings(root)  # Another judge may have saved since.
        before = recordings_text(recordings)
        for recorder in recorders:
            changed = recordings.get(recorder.report.name, {}) | recorder.changes
            recordings[recorder.report.name] = {
                key: recording for key, recording in changed.items() if recording
            }
        if (text := recordings_text(recordings)) != before:
            write_atomically(root / RECORDED_FILE, text.encode())
