"""Plurals: a set maps each noun to its plural, and a model is the ending that it always adds."""

import pandas as pd

from core.inspection.cases import Cases, Cause, Facet, in_run_order, tabulate
from core.inspection.marking import AnswerKey, MarkedPrediction
from core.inspection.working import Working
from core.progress import silent
from core.storage import store
from core.storage.model_store import ModelStore
from core.storage.runs import CANDIDATE_COLUMNS, ITEM_COLUMNS, Run
from core.storage.set_store import SetStore
from core.subjects import Subject

IRREGULAR = Cause("irregular", "Irregular noun", "The plural does not begin with the noun.")
ENDING = Cause("ending", "Wrong ending", "The noun takes another ending.")
LAST_LETTER = Facet("last", "Last letter", "The noun's last letter.")


class NounStore(SetStore):
    def describe(self, name, data, file):
        return store.Manifest("toy", data={"nouns": store.fingerprint(self.pack(data).values())})

    def pack(self, data):
        return {"nouns.json": store.pack_json(data)}

    def unpack(self, name, artefact):
        return artefact.json("nouns.json")


class EndingStore(ModelStore):
    def build(self, name, progress=silent):
        return self.artefact(name).json("ending.json")


class PluralSubject(Subject):
    name = "toy"
    sets = NounStore("toy", built_in={})
    models = EndingStore("toy", shipped=())
    prediction_format = "a plural"

    def evaluate(self, model, dataset, progress=silent):
        ending, plurals = self.models.load(model), self.sets.load(dataset)
        rows = [(noun, noun + ending, noun + ending == plurals[noun], 0.5) for noun in plurals]
        items = pd.DataFrame(rows, columns=ITEM_COLUMNS)
        candidates = pd.DataFrame(columns=CANDIDATE_COLUMNS)
        return Run(self.name, dataset, model, store.Manifest("toy"), items, candidates)

    def examine(self, run):
        nouns, plurals = run.items["id"], in_run_order(run, self.sets.load(run.dataset))
        columns = {
            "text": nouns,
            "answer": plurals,
            "prediction": run.items["prediction"],
            "cause": map(_cause, nouns, plurals, run.items["correct"]),
            LAST_LETTER.key: [noun[-1] for noun in nouns],
        }
        table, facets = tabulate(run, columns, [LAST_LETTER])

        def explain(id):
            return Working(id, table.at[id, "answer"], table.at[id, "prediction"])

        return Cases(run, table, (IRREGULAR, ENDING), facets, explain)

    def answer_key(self, dataset):
        plurals = self.sets.load(dataset)

        def mark(table, ids):
            rows = zip(ids, table.column("prediction"), strict=True)
            return [MarkedPrediction(cell, cell == plurals.get(id)) for id, cell in rows]

        return AnswerKey(["noun"], {noun: [noun] for noun in plurals}, mark)


def _cause(noun, plural, is_right):
    if is_right:
        return ""
    return ENDING.key if plural.startswith(noun) else IRREGULAR.key


SUBJECT = PluralSubject()
