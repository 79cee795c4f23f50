"""The rounds of a search with no generator.

The inputs come from a description: the user's, one that a validator corrects, or a guess. A guess
goes through stages, from the most cautious to the boldest.
"""

from __future__ import annotations

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from random import Random

from judge.errors import JudgeError
from judge.execution.runner import Runner
from judge.input_spec.generate.generator import InputGenerator
from judge.input_spec.infer.guess import Guess, Widening
from judge.input_spec.infer.probing import Prober
from judge.input_spec.infer.samples import refuse_large_samples
from judge.input_spec.language.description import Description
from judge.input_spec.language.format_tree import write
from judge.judging.generator import Generated
from judge.model.gaps import Gap
from judge.planning.plan import Plan
from judge.search.describing import UNCHECKED, Describer
from judge.search.stress.oracle import Oracle
from judge.search.stress.schedule import ROUNDS_BEFORE_LARGE, Schedule, Stage
from judge.search.stress.search import Round
from judge.search.stress.strategies import Corpus, Strategy, described_strategies, text_strategy
from judge.units import count

_MOST_FAILED_TRIES = 3000  # To make one input that is new, valid and answered.
_TRUSTED_AFTER = 12
_SPOT_CHECKS = 0.1
_NO_SAMPLE_HINT = (
    "Add a sample with `judge add`, or describe the input with `input_format` and `constraints`,"
    " or give --generator FILE."
)


class _Stopped(Exception):
    pass


class Explorer:
    def __init__(
        self,
        runner: Runner,
        plan: Plan,
        seed: int,
        seconds: float | None,
        receive: Callable[[Round], None] | None = None,
    ) -> None:
        """`receive` may do more with each input, in the time of the strategy that made it.

        It takes the inputs for right, so a guess that nothing vouches for then stays cautious.
        """
        self._receive = receive
        self._seconds_to_guess = seconds / (4 if receive else 2) if seconds else float("inf")
        self._session, self._problem, self._seed = runner.session, plan.problem, seed
        self._describer = describer = Describer(runner, plan)
        self._is_vouched = bool(plan.problem.description) or describer.has_validator
        self.corpus = Corpus(describer.texts)
        self._known_valid = deque(describer.texts)
        self._replay = Strategy(
            "known", lambda _: None, share=1
        )  # Its counts are for those inputs.
        self._seen: set[int] = set()
        self._guess: Guess | None = None
        self._prober: Prober | None = None
        self._lessons: deque[tuple[int, Callable[[], None]]] = deque()  # Each after some rounds.
        self._learning = threading.Lock()
        self._deadline = float("inf")
        self._schedule = Schedule(list(self._stages()), seconds)
        self._oracle = Oracle(runner, plan, describer.texts)

    @property
    def described(self) -> InputGenerator | None:
        """The best description so far."""
        return self._schedule.stage.described

    def _stages(self) -> Iterator[Stage]:
        describer, note = self._describer, self._session.observer.note
        if declared := self._problem.description:
            InputGenerator(declared).check_satisfiable()
            yield self._stage(declared)
        elif found := describer.from_checktestdata():
            note(f"The inputs follow {found[1].name}.")
            yield self._stage(found[0])
        elif not describer.samples:
            refuse_large_samples(self._problem)
            cause = f"{self._problem.name} has no generator, and no sample to learn its input from"
            raise JudgeError(cause, hint=_NO_SAMPLE_HINT)
        elif (guess := describer.guess(seconds=self._seconds_to_guess)) is None:
            note("The input's format is not known, so the judge only changes the samples a little.")
            yield self._stage(None)
        else:
            note(f"The input's format is guessed from {count(len(describer.samples), 'sample')}.")
            self._guess = None if self._is_vouched else guess
            if self._is_vouched:
                self._prober = prober = describer.prober(guess, self._probe)
                self._lessons += [
                    (len(describer.texts), prober.learn),
                    (ROUNDS_BEFORE_LARGE, prober.learn_sizes),
                ]
            for widening in [Widening.LONGER] if self._is_vouched or self._receive else Widening:
                wide = guess.widened(widening)
                is_cautious = self._receive and not self._is_vouched
                small = wide if is_cautious else wide.shrinkable()
                yield self._stage(wide.description(), small.description())

    def _stage(
        self, description: Description | None, shrinkable: Description | None = None
    ) -> Stage:
        describer, strategies, described = self._describer, [], None
        if description:
            vocabulary = describer.vocabulary(description)
            strategies = described_strategies(InputGenerator(description, vocabulary), self.corpus)
            described = InputGenerator(shrinkable or description, vocabulary)
        if not description or (describer.has_validator and not self._problem.description):
            strategies.append(text_strategy(self.corpus, describer.texts, not self._is_vouched))
        return Stage(strategies, described)

    def play(self, number: int, deadline: float) -> Round | None:
        self._deadline = min(self._deadline, deadline)
        random, failed_tries = Random(f"{self._seed} {number}"), 0
        while failed_tries < _MOST_FAILED_TRIES and (
            not self._is_over or not number + failed_tries
        ):
            failed_tries += 1
            if played := self._play_known_input(random):
                return played
            with self._schedule.turn() as (stage, strategy):
                if strategy and (played := self._play_new_input(stage, strategy, random)):
                    return played
            if strategy is None and not self._known_valid:
                if not self._lessons:
                    break
                self._learn(is_urgent=True)
        return None

    def stop(self) -> None:
        self._deadline = 0

    @property
    def _is_over(self) -> bool:
        return self._session.pool.aborted or time.monotonic() > self._deadline

    def _play_known_input(self, random: Random) -> Round | None:
        self._learn(is_urgent=False)
        try:
            text = self._known_valid.popleft()
        except IndexError:
            return None
        if hash(text) in self._seen:
            return None
        return self._judge(text, self._schedule.stage, self._replay, random, is_vouched=True)

    def _play_new_input(self, stage: Stage, strategy: Strategy, random: Random) -> Round | None:
        with strategy.lock:
            text = strategy.make(random)
        if text is None or hash(text) in self._seen:
            strategy.misses += 1
            return None
        strategy.misses = 0
        # A validator often takes longer than the solutions. So where it has accepted many inputs
        # in a row, it is asked only about a few, and about each one that fails.
        is_trusted = strategy.valid_in_a_row >= _TRUSTED_AFTER and random.random() > _SPOT_CHECKS
        if self._is_over or not (is_trusted or self._is_valid(text, strategy)):
            return None
        played = self._judge(text, stage, strategy, random, self._is_vouched)
        has_failed = played and played.trial and played.trial.symptoms
        return None if is_trusted and has_failed and not self._is_valid(text, strategy) else played

    def _is_valid(self, text: bytes, strategy: Strategy) -> bool:
        self._seen.add(hash(text))
        is_valid = self._describer.is_valid(text)
        strategy.valid, strategy.invalid = (
            strategy.valid + is_valid,
            strategy.invalid + (not is_valid),
        )
        strategy.valid_in_a_row = strategy.valid_in_a_row + 1 if is_valid else 0
        return is_valid

    def _judge(
        self, text: bytes, stage: Stage, strategy: Strategy, random: Random, is_vouched: bool
    ) -> Round | None:
        self._seen.add(hash(text))
        played = self._oracle.judge(Generated(text, self._seed, None), strategy, is_vouched)
        if played is None or played.trial is None:
            return None
        self._schedule.rounds += 1
        self.corpus.add(text, played.trial.results, random)
        if self._receive:
            self._receive(played)
        return replace(played, described=stage.described, guess=self._guess)

    def _learn(self, is_urgent: bool) -> None:
        """Let one thread ask the validator for the true bounds, while the others go on."""
        if not self._lessons or not self._learning.acquire(blocking=is_urgent):
            return
        try:
            if (
                self._prober
                and self._lessons
                and (is_urgent or self._schedule.rounds >= self._lessons[0][0])
            ):
                with suppress(_Stopped):
                    self._lessons[0][1]()
                stage = self._stage(self._prober.guess.description())
                if (hopeful := self._prober.hopeful()) != self._prober.guess:
                    stage.strategies.extend(self._stage(hopeful.description()).strategies)
                self._schedule.replace(stage)
                self._lessons.popleft()
        finally:
            self._learning.release()

    def _probe(self, text: bytes) -> bool:
        if self._is_over:
            raise _Stopped
        if is_valid := self._describer.is_valid(text):
            self._known_valid.append(text)  # An input at a bound is a good test too.
        return is_valid

    def weaknesses(self, rounds: int, distinct: int, has_one_answer: bool) -> Iterator[str]:
        if not self._is_vouched:
            yield (
                "the inputs were guessed from the samples, so they may not reach the problem's real"
                " limits. To give those, use `judge describe` with --save, and correct that"
            )
        if self._is_saved_guess:
            yield (
                "the saved description is still the judge's guess, so the inputs may not reach the"
                " problem's real limits. Correct it from the statement"
            )

    def gaps(self, rounds: int) -> Iterator[Gap]:
        return self._oracle.gaps(rounds)

    def has_tried_everything(self) -> bool:
        """Whether each input was tried that the user's description, or the validator, allows."""
        is_unlearned = self._prober and len(self._lessons) > 1
        if not self._is_vouched or self._is_saved_guess or is_unlearned or not self.described:
            return False
        inputs, format_tree = self.described.smallest(), self.described.description.format_tree
        try:
            while hash(write(format_tree, next(inputs))) in self._seen:
                pass
        except StopIteration as end:
            return bool(end.value)
        return False

    @property
    def _is_saved_guess(self) -> bool:
        description = self._problem.description
        return description is not None and UNCHECKED in description.constraints
