"""The numpy BERT beside transformers on PyTorch. Needs `pip install torch transformers`."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from helpers.realmodel import sentences, source

OURS = """
from helpers import real_attention
def weights(text):
    return real_attention(text, extract=False).A
"""
THEIRS = f"""
import torch, transformers
origin = dict(pretrained_model_name_or_path={source.REPOSITORY!r}, revision={source.REVISION!r}, local_files_only=True)
tokenizer = transformers.AutoTokenizer.from_pretrained(**origin)
model = transformers.AutoModel.from_pretrained(**origin, attn_implementation="eager")
def weights(text):
    with torch.no_grad():
        return torch.cat(model(**tokenizer(text, return_tensors="pt"), output_attentions=True).attentions).numpy()
"""
MEASURE = """
import json, sys, time, timeit, numpy
texts = json.loads(sys.argv[1])
weights(texts[0])
first = time.time()
each = numpy.median(timeit.repeat(lambda: weights(texts[0]), number=1, repeat=20))
peak = int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) / 1000
numpy.savez(sys.argv[2], *map(weights, texts))
print(json.dumps([first, each, peak]))
"""


def measure(program: str, texts: list[str], results: Path) -> list[float]:
    start = time.time()
    command = [sys.executable, "-c", program + MEASURE, json.dumps(texts), str(results)]
    first, each, peak = json.loads(subprocess.check_output(command).splitlines()[-1])
    return [first - start, each, peak]


def main() -> None:
    from huggingface_hub import hf_hub_download

    for name in (source.TOKENIZER, source.WEIGHTS, "config.json", "tokenizer_config.json"):
        hf_hub_download(source.REPOSITORY, name, revision=source.REVISION)
    texts = [*sentences(), "The cat found a fish 😀 and ate it.", sentences()[0] * 20]
    with tempfile.TemporaryDirectory() as scratch:
        paths = [Path(scratch) / name for name in ("ours.npz", "theirs.npz")]
        runs = [
            [
                measure(program, texts, path)
                for program, path in zip((OURS, THEIRS), paths, strict=True)
            ]
            for _ in range(3)
        ]
        ours, theirs = (dict(np.load(path)) for path in paths)
    mine, other = np.median(runs, axis=0)
    print(f"{'':14} start to result s  14 tokens s  peak MB")
    for name, row in (("numpy", mine), ("transformers", other), ("ratio", mine / other)):
        print("{:14} {:17.2f} {:12.3f} {:8.2f}".format(name, *row))
    difference = max(np.abs(ours[key] - theirs[key]).max() for key in ours)
    print(f"largest difference over {len(texts)} sentences: {difference:.1e}")
    if not difference <= 1e-4:
        sys.exit("The two disagree by more than 1e-4.")


if __name__ == "__main__":
    main()
