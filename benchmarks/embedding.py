"""What a default scan costs, beside the model alone, and what learning costs.

Method: 10,000 distinct posts are drawn from the labelled sets. None has a link or a mention, which
Scout would skip and the baseline would not. Each scan is a new process on an empty workspace with
default settings, less the time of a scan of ten posts, which is start-up. The baseline tokenises,
runs and pools the same texts on all cores, sorted by length, in the fastest of these ways: batches
of 8 or 32 on a thread for each core, or batches of 32 that the cores share. A vector then depends
on its neighbours, which Scout may not allow, so one text a call is also shown. Each figure is the
best of `--repeats` runs.

A refit is `scout_learning.api.fit` on 10,000 grades of stored posts, whose vectors it reads from
the store. Its baseline is the bare model on 1,000 posts.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import batched
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks._data import relevance_sets
from scout_core import Query, Workspace
from scout_embedding import EMBEDDER
from scout_learning.api import Example, fit

REPOSITORY = "Xenova/all-MiniLM-L6-v2"


def distinct_texts(projects, count):
    lines = (line for each in projects for line in (each / "posts.jsonl").read_bytes().splitlines())
    texts = {json.loads(line)["text"] for line in lines}
    plain = sorted(text for text in texts if "http" not in text and "@" not in text)
    return random.Random(0).sample(plain, count)


def bare_model(texts, threads, batch):
    """Seconds to embed the texts."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = os.cpu_count() // threads
    weights = hf_hub_download(REPOSITORY, "onnx/model_quantized.onnx")
    session = onnxruntime.InferenceSession(weights, options)
    tokenizer = Tokenizer.from_file(hf_hub_download(REPOSITORY, "tokenizer.json"))
    tokenizer.padding = None
    encode = tokenizer.compile().encode

    def embed(rows):
        ids = np.array([row + [0] * (len(rows[-1]) - len(row)) for row in rows])
        inputs = {"input_ids": ids, "attention_mask": np.sign(ids), "token_type_ids": ids * 0}
        return session.run(None, inputs)[0].mean(axis=1)

    started = time.perf_counter()
    rows = sorted((encode(text).ids for text in texts), key=len)
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(embed, batched(rows, batch)))
    return time.perf_counter() - started


def workspace_for(root, projects):
    shutil.rmtree(root, ignore_errors=True)
    (root / "dossiers").mkdir(parents=True)
    for project in projects:
        shutil.copy(project / "dossier.yaml", root / "dossiers" / f"{project.name}.yaml")
    return root


def scan(root, texts):
    """Seconds, peak memory in MB, and the scan's counts."""
    posts = root / "posts.jsonl"
    posts.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    command = [sys.executable, "-m", "scout_core", "-C", root, "scan", "--from", posts, "--json"]
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        counts = json.loads(process.stdout.read())
        _, status, usage = os.wait4(process.pid, 0)
    if status or counts["read"] != len(texts):
        raise SystemExit(f"the scan went wrong: {counts}")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return time.perf_counter() - started, megabytes, counts


def scan_less_start_up(root, projects, texts):
    start_up = scan(workspace_for(root, projects), texts[:10])[0]
    return scan(workspace_for(root, projects), texts)[0] - start_up


def refit(root):
    """Seconds to fit to a grade for each stored post. A tenth disagree with the judge."""
    chance = random.Random(0)
    with Workspace(root) as workspace:
        found = list(workspace.store.latest(Query(relevant_only=False)))
        examples = [
            Example(each.post, each.relevant != (chance.random() < 0.1), each.id, each.post_key)
            for each in found
        ]
        embedder = workspace.get(EMBEDDER, "embedding")
        fit(found[0].dossier, examples[:10], embedder)
        started = time.perf_counter()
        fit(found[0].dossier, examples, embedder)
        return time.perf_counter() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=10_000)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    projects = sorted(path.parent for each in relevance_sets() for path in each.glob("*/*.yaml"))
    texts = distinct_texts(projects, count := options.posts)
    cores = os.cpu_count()
    with TemporaryDirectory() as folder:
        root = Path(folder, "workspace")
        # First, while this process is small: a child's peak starts from its parent's size.
        _, memory, _ = scan(workspace_for(root, projects[:1]), texts[:2000])
        _, _, again = scan(root, texts[:2000])
        runs = [
            (
                min(bare_model(texts, *way) for way in [(cores, 8), (cores, 32), (1, 32)]),
                bare_model(texts, cores, 1),
                scan_less_start_up(root, projects[:10], texts),
                scan_less_start_up(root, projects[:1], texts),
                refit(root),
            )
            for _ in range(options.repeats)
        ]
    bare, singly, ten, one, fitting = map(min, zip(*runs, strict=True))
    print(f"bare ONNX    {count / bare:6,.0f} posts/s, in batches")
    print(f"1 project    {count / one:6,.0f} posts/s  {bare / one:.2f}x that (must 0.7, aim 0.9)")
    print(f"{'':29}{singly / one:.2f}x one text a call, {count / singly:,.0f} posts/s")
    print(f"10 projects  {count / ten:6,.0f} posts/s  {one / ten:.2f}x that (must 0.6, aim 0.85)")
    print(f"peak memory  {memory:6,.0f} MB for 2,000 posts (under 400)")
    print(f"scanned again: {again['new']} new, {again.get('embedded', 0)} embedded")
    share = fitting / (bare / 10)
    print(f"refit on {count:,} grades: {fitting:.2f} s, {share:.2f}x embedding a tenth (under 1)")
    print(f"{'':32}{fitting / (singly / 10):.2f}x that at one text a call")


if __name__ == "__main__":
    main()
