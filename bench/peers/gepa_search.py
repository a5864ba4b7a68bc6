"""GEPA with its default settings, searching the same descriptions and system prompt. `whetstone eval` grades for it."""

import json
import subprocess
import sys
import urllib.request
from pathlib import Path

import gepa
from gepa.core.adapter import EvaluationBatch

job = json.loads(Path(sys.argv[1]).read_text())
folder = Path(sys.argv[1]).parent
seed_texts = {"system": "", **{tool["name"]: tool["description"] for tool in job["tools"]}}
rewrites = 0


def edits_of(texts: dict[str, str]) -> list[dict]:
    return [
        {"kind": "system", "text": text} if name == "system" else {"kind": "describe", "toolId": name, "text": text}
        for name, text in texts.items()
        if text != seed_texts[name]
    ]


class Adapter:
    propose_new_texts = None

    def evaluate(self, batch, candidate, capture_traces=False):
        tools = [{**tool, "description": candidate[tool["name"]]} for tool in job["tools"]]
        (folder / "gepa-tools.json").write_text(json.dumps(tools))
        (folder / "gepa-cases.json").write_text(json.dumps(list({case["id"]: case for case in batch}.values())))
        files = [folder / "gepa-tools.json", "--cases", folder / "gepa-cases.json"]
        command = [*job["eval"], *files, "--system", candidate["system"]]
        outcome = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
        reasons = {each["id"]: each.get("reason", "") for each in outcome["unpassed"]}
        feedback = [reasons.get(case["id"], "Right.") for case in batch]
        traces = [{"Inputs": case["prompt"], "Feedback": text} for case, text in zip(batch, feedback)]
        scores = [float(case["id"] not in reasons) for case in batch]
        return EvaluationBatch(feedback, scores, traces if capture_traces else None)

    def make_reflective_dataset(self, candidate, eval_batch, components_to_update):
        return {name: eval_batch.trajectories for name in components_to_update}


def write(prompt) -> str:
    global rewrites
    rewrites += 1
    messages = [{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt
    body = json.dumps({"model": "local", "messages": messages}).encode()
    request = urllib.request.Request(f"{job['baseUrl']}/chat/completions", body, {"content-type": "application/json"})
    return json.load(urllib.request.urlopen(request))["choices"][0]["message"]["content"]


result = gepa.optimize(
    seed_candidate=seed_texts,
    trainset=job["learning"],
    valset=job["choosing"],
    adapter=Adapter(),
    reflection_lm=write,
    max_metric_calls=job["calls"],
    seed=job["seed"],
)
found = {"edits": edits_of(result.best_candidate), "modelCalls": result.total_metric_calls + rewrites}
(folder / "gepa-result.json").write_text(json.dumps(found))
