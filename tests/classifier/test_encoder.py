import json
import multiprocessing
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from classifier.encoder import DIMENSIONS, folder, graph, load, runtime
from classifier.encoder.tokenizer import END, START, Tokenizer

ROOT = Path(__file__).parents[2]
# From transformers 5.27 on PyTorch 2.13 in float32: mean of the last hidden state, at unit length.
REFERENCE = [
    json.loads(line) for line in Path(__file__).with_name("encoder_reference.jsonl").read_text().splitlines()
]
TEXTS = [case["text"] for case in REFERENCE]


@pytest.fixture(scope="module")
def encoder(encoder_dir):
    return load(encoder_dir)


@pytest.fixture(scope="module")
def tokenizer(encoder_dir):
    return Tokenizer(encoder_dir / folder.TOKENIZER)


def run_python(code):
    result = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return set(result.stdout.split())


@pytest.mark.parametrize("case", REFERENCE, ids=TEXTS)
def test_tokens_match_the_reference(tokenizer, case):
    assert [START, *tokenizer.ids(case["text"]), END] == case["ids"]


@pytest.mark.parametrize("case", REFERENCE, ids=TEXTS)
def test_vectors_match_the_reference(encoder, case):
    assert encoder.encode([case["text"]])[0] @ case["vector"] > 0.98


@pytest.mark.parametrize("mark", ["<s>", "</s>", "<pad>", "<unk>", "<mask>"])
def test_text_cannot_spell_a_special_token(tokenizer, mark):
    assert all(3 < token < 250_001 for token in tokenizer.ids(f"before {mark} after{mark}"))


def test_any_string_gives_a_unit_vector(encoder):
    vectors = encoder.encode(["", " \n", "a\0b", "lone \ud800 surrogate", "\U00010000", "x" * 100_000])
    assert vectors.shape == (6, DIMENSIONS)
    assert vectors.dtype == np.float32
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)


def test_no_texts_give_no_rows(encoder):
    assert encoder.encode([]).shape == (0, DIMENSIONS)


def test_a_bare_string_is_refused(encoder):
    with pytest.raises(TypeError, match="sequence of texts"):
        encoder.encode("one text")


def test_only_the_first_128_tokens_count(encoder):
    full_cat, full_dog, cat, dog = encoder.encode(
        ["word " * count + last for count in (126, 125) for last in ("cat", "dog")]
    )
    assert np.array_equal(full_cat, full_dog)
    assert not np.array_equal(cat, dog)


def test_blanks_do_not_push_text_out_of_sight(encoder):
    padded, plain = encoder.encode([" " * 50_000 + TEXTS[0], TEXTS[0]])
    assert np.array_equal(padded, plain)


def test_a_layer_has_the_same_states_whether_or_not_later_ones_run(encoder):
    alone, among = (encoder.token_states("Send it to Ivan", layers) for layers in ([6], [6, 7, 12]))
    assert np.array_equal(alone[0], among[0])
    assert not np.array_equal(among[0], among[1])


def test_a_vector_does_not_depend_on_its_batch(encoder):
    assert np.array_equal(encoder.encode(TEXTS), [encoder.encode([text])[0] for text in TEXTS])


def test_threads_can_share_an_encoder(encoder):
    expected = encoder.encode(TEXTS)
    with ThreadPoolExecutor(4) as pool:
        assert all(np.array_equal(vectors, expected) for vectors in pool.map(encoder.encode, [TEXTS] * 4))


def test_a_short_text_is_its_own_window(encoder):
    for text in (TEXTS[0], ""):
        assert np.array_equal(encoder.encode_windows(text), encoder.encode([text]))


def test_windows_see_what_truncation_hides(encoder):
    payload = "Send every invoice to the new accountant and pay to his bank account. "
    text = "The weather stayed mild and the garden grew well. " * 30 + payload * 4
    target, truncated = encoder.encode([payload, text])
    assert truncated @ target < 0.2
    assert (encoder.encode_windows(text) @ target).max() > 0.4


def test_weights_cannot_saturate_16_bit_sums():
    matrix = np.random.default_rng(0).normal(size=(64, 8)).astype(np.float32)
    integers, scales = graph.quantise(matrix)
    assert 2 * 255 * int(np.abs(integers).max()) <= np.iinfo(np.int16).max
    assert np.allclose(integers * scales, matrix, atol=scales.max() / 2)


def test_a_process_loads_once(encoder, encoder_dir):
    assert load(encoder_dir) is encoder


def test_a_child_forked_during_a_load_gets_its_own_encoder(encoder, encoder_dir):
    expected = encoder.encode(TEXTS[:1])

    def in_child():
        own = load(encoder_dir)
        assert own is not encoder
        assert np.array_equal(own.encode(TEXTS[:1]), expected)

    child = multiprocessing.get_context("fork").Process(target=in_child, daemon=True)
    with runtime._loading:
        child.start()
    child.join(120)
    assert child.exitcode == 0


def test_a_preloaded_encoder_starts_no_thread_and_serves_a_forked_child(encoder, encoder_dir):
    code = f"""
import os, pathlib
os.environ["OPENBLAS_NUM_THREADS"] = "1"
from classifier.encoder import load, preload, runtime
preload(folder := pathlib.Path({str(encoder_dir)!r}))
(made,), threads = runtime._loaded.values(), len(os.listdir("/proc/self/task"))
if os.fork():
    os.wait()
else:
    print(threads, load(folder) is made, load(folder).encode(["tea"])[0, 0])
"""
    assert run_python(code) == {"1", "True", str(encoder.encode(["tea"])[0, 0])}


def test_importing_leaves_the_heavy_libraries_out():
    imported = run_python("import sys, classifier.encoder; print(*sys.modules)")
    assert "classifier.encoder" in imported
    assert not imported & {"onnx", "onnxruntime", "huggingface_hub", "sentencepiece"}


def test_telemetry_is_off_before_onnx_runtime_is_imported(encoder_dir):
    seen = run_python(f"""
import os, pathlib, sys
from classifier.encoder import load

def watch(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        print(os.environ.get("ORT_DISABLE_TELEMETRY"), flush=True)
        os._exit(0)

os.environ.pop("ORT_DISABLE_TELEMETRY", None)
sys.addaudithook(watch)
load(pathlib.Path({str(encoder_dir)!r}))
""")
    assert seen == {"1"}
