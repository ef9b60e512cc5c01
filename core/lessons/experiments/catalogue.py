"""The experiments by name, and the storing of what they measure."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from ...progress import Progress
from ...storage import store
from ..bitext_trials import BitextTrial, TokenRule
from ..records import record_name
from ..story_trials import TrialModel, trials_of
from . import bitext_training, story_baselines, story_training
from .outcome import ExperimentOutcome

EXPERIMENTS: dict[str, Callable[[Progress], ExperimentOutcome]] = {
    "direct": story_baselines.ask_for_the_number,
    "labels": story_baselines.count_labels,
    "templates": story_baselines.try_templates,
    **{
        trial.name: partial(story_training.run_trial, trial)
        for model in TrialModel
        for trial in trials_of(model)
    },
    "heart": bitext_training.join_the_forms,
    "encoder": bitext_training.probe_encoder,
    **{
        BitextTrial(tokens).experiment: partial(bitext_training.train_ibm1, tokens)
        for tokens in TokenRule
    },
}


def ship(name: str, outcome: ExperimentOutcome) -> Path:
    """Replace the record that the lessons read of the experiment `name`. Returns its folder."""
    scores = {label: str(score) for label, score in outcome.scores.items()}
    manifest = store.Manifest(f"evaluate lessons {name} --ship", outcome.settings, scores=scores)
    files = {"results.json": store.pack_json(outcome.results)}
    return store.save(record_name(name), manifest, files, ship=True)
