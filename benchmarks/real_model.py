"""The numpy BERT and GPT-2 beside transformers on PyTorch. Needs `pip install torch transformers`."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from itertools import product
from pathlib import Path

import numpy as np

from helpers.realmodel import sentences, source
from helpers.realmodel.gpt.extract import EARLY, EVERY_HEAD, FISH, LIST, MARY, MOUSE, MOVERS, Off

BERT_OURS = """
from helpers import real_attention
def results(text, off):
    return [real_attention(text, extract=False).A]
"""
BERT_THEIRS = """
model = transformers.AutoModel.from_pretrained(**origin, attn_implementation="eager")
def results(text, off):
    return [torch.cat(model(**tokenizer(text, return_tensors="pt"), output_attentions=True).attentions).numpy()]
"""
GPT_OURS = """
from helpers import gpt
def results(text, off):
    found = gpt(text, off=off, extract=False)
    return [found.A, [chance for _, chance in found.top(100)]]
"""
GPT_THEIRS = """
model = transformers.AutoModelForCausalLM.from_pretrained(**origin, attn_implementation="eager")
on = torch.ones(12, 12, 64)
for mask, block in zip(on, model.transformer.h):
    block.attn.c_proj.register_forward_pre_hook(lambda _, given, mask=mask: given[0] * mask.ravel())
def results(text, off):
    on[:] = 1
    for layer, head in off:
        on[layer, head] = 0
    found = model(**tokenizer(text, return_tensors="pt"), output_attentions=True)
    return [torch.cat(found.attentions).numpy(), found.logits[0, -1].softmax(0).topk(100).values.numpy()]
"""
TRANSFORMERS = """
import torch, transformers
torch.set_grad_enabled(False)
origin = dict(pretrained_model_name_or_path={0.repository!r}, revision={0.revision!r}, local_files_only=True)
tokenizer = transformers.AutoTokenizer.from_pretrained(**origin)
"""
MEASURE = """
import json, sys, time, timeit, numpy
cases = json.loads(sys.argv[1])
results(*cases[0])
first = time.time()
each = numpy.median(timeit.repeat(lambda: results(*cases[0]), number=1, repeat=20))
peak = int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) / 1000
numpy.savez(sys.argv[2], *(part for case in cases for part in results(*case)))
print(json.dumps([first, each, peak]))
"""
Cases = Sequence[tuple[str, Off]]  # a text, and the heads that are off


def measure(program: str, cases: Cases, results: Path) -> list[float]:
    start = time.time()
    command = [sys.executable, "-c", program + MEASURE, json.dumps(cases), str(results)]
    first, each, peak = json.loads(subprocess.check_output(command).splitlines()[-1])
    return [first - start, each, peak]


def compare(model: source.Model, programs: tuple[str, str], cases: Cases) -> None:
    from huggingface_hub import hf_hub_download

    for name in (source.TOKENIZER, source.WEIGHTS, "config.json", "tokenizer_config.json"):
        hf_hub_download(model.repository, name, revision=model.revision)
    programs = programs[0], TRANSFORMERS.format(model) + programs[1]
    with tempfile.TemporaryDirectory() as scratch:
        paths = [Path(scratch) / name for name in ("ours.npz", "theirs.npz")]
        runs = [
            [measure(program, cases, path) for program, path in zip(programs, paths, strict=True)]
            for _ in range(3)
        ]
        ours, theirs = (dict(np.load(path)) for path in paths)
    mine, other = np.median(runs, axis=0)
    print(model.repository)
    print(f"{'':14} start to result s  14 tokens s  peak MB")
    for name, row in (("numpy", mine), ("transformers", other), ("ratio", mine / other)):
        print("{:14} {:17.2f} {:12.3f} {:8.2f}".format(name, *row))
    difference = max(np.abs(ours[key] - theirs[key]).max() for key in ours)
    print(f"largest difference over {len(cases)} cases: {difference:.1e}")
    if not difference <= 1e-4:
        sys.exit("The two disagree by more than 1e-4.")


def main() -> None:
    texts = [*sentences(), "The cat found a fish 😀 and ate it.", sentences()[0] * 20]
    compare(source.BERT, (BERT_OURS, BERT_THEIRS), [(text, ()) for text in texts])
    prompts = [MARY, FISH, MOUSE, LIST, "猫は魚を見つけた。 It's  3.14!\n", " ".join([FISH] * 20)]
    switched: list[Off] = [(), MOVERS, EARLY, EVERY_HEAD]
    compare(source.GPT, (GPT_OURS, GPT_THEIRS), list(product(prompts, switched)))


if __name__ == "__main__":
    main()
