"""A folder with a model as transformers saves it. The figures were measured with transformers."""

import json
import shutil

import numpy as np
import pytest
from numpy.testing import assert_allclose
from safetensors.numpy import load_file, save

from helpers import gpt, real_attention
from helpers.realmodel.source import TOKENIZER, WEIGHTS


def bfloat16(tensor):
    """The upper half of each number, rounded to even as torch does."""
    bits = tensor.view(np.uint32)
    return ((bits + 0x7FFF + (bits >> 16 & 1)) >> 16).astype(np.uint16)


def write_model(folder, published, tensors):
    """numpy has no bfloat16, so uint16 stands for it until the header is written."""
    content = memoryview(save(tensors, {"format": "pt"}))
    end = 8 + int.from_bytes(content[:8], "little")
    header = json.dumps(json.loads(bytes(content[8:end]))).replace('"U16"', '"BF16"').encode()
    with (folder / WEIGHTS).open("wb") as file:
        file.writelines([len(header).to_bytes(8, "little"), header, content[end:]])
    shutil.copyfile(published / TOKENIZER, folder / TOKENIZER)


def test_gpt_loads_at_each_precision_and_again_when_it_is_saved_anew(gpt_folder, tmp_path):
    published = load_file(gpt_folder / WEIGHTS)
    for stored, chance in ((np.float32, 0.27571), (np.float16, 0.27608), (bfloat16, 0.25964)):
        tensors = {f"transformer.{name}": stored(tensor) for name, tensor in published.items()}
        write_model(tmp_path, gpt_folder, tensors)
        assert gpt("Hi there", folder=tmp_path).top(1) == [(",", pytest.approx(chance, abs=5e-5))]


def test_bert_loads_in_bfloat16_without_its_prefix(bert_folder, tmp_path):
    tensors = {}
    for name, tensor in load_file(bert_folder / WEIGHTS).items():
        name = name.removeprefix("bert.").replace("gamma", "weight").replace("beta", "bias")
        tensors[name] = bfloat16(tensor)
    write_model(tmp_path, bert_folder, tensors)
    weights = real_attention("Hi there", folder=tmp_path).A[8, 2, 1]
    assert_allclose(weights, [0.13734, 0.45103, 0.23222, 0.17942], atol=5e-5)


def test_another_kind_of_model_is_refused_with_the_tensor_that_differs(gpt_folder, tmp_path):
    words, small = np.zeros((50257, 768), np.float16), np.zeros(1, np.float16)
    for tensors, named in (
        ({"wte.weight": small}, r"wte.weight: \(1,\) ≠ \(50257, 768\)"),
        ({"wte.weight": words}, "wpe.weight"),
        ({"wte.weight": words.astype(np.int8)}, "wte.weight: I8"),
        ({"wte.weight": words, "wpe.weight": small, "lm_head.weight": small}, "lm_head"),
        ({"h.12.ln_1.bias": small}, "h.12"),
    ):
        write_model(tmp_path, gpt_folder, tensors)
        with pytest.raises(ValueError, match=f"{named}.*同じ形のモデル"):
            gpt("Hi there", folder=tmp_path)
