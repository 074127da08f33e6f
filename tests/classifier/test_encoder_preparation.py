import hashlib
import json
import multiprocessing
import os
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import huggingface_hub
import pytest

from classifier.encoder import Encoder, EncoderUnavailable, folder, graph, is_prepared, model, prepare, words


@pytest.fixture
def source(tmp_path, monkeypatch):
    """A tiny stand-in for the published model. The `encoder_dir` fixture runs the real conversion."""
    source = tmp_path / "source"
    source.mkdir()
    for name in model.SHA256:
        (source / name).write_text(name)
        monkeypatch.setitem(model.SHA256, name, hashlib.sha256(name.encode()).hexdigest())
    monkeypatch.setattr(words, "write", lambda weights, file: file.write(b"words"))
    monkeypatch.setattr(graph, "build", lambda *_: SimpleNamespace(SerializeToString=lambda: b"graph"))
    return source


@pytest.fixture
def target(tmp_path):
    return tmp_path / "home" / "encoder"


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    def refuse(*arguments, **options):
        raise ConnectionError("no route")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)


def test_a_prepared_folder_needs_no_source_or_network(source, target):
    prepare(target, source=source)
    messages = []
    prepare(target, report=messages.append)
    assert is_prepared(target)
    assert messages == []


def test_an_unprepared_folder_says_so(target):
    assert not is_prepared(target)
    with pytest.raises(EncoderUnavailable, match="not prepared"):
        Encoder(target)


@pytest.mark.parametrize("name", [*folder.FILES, folder.MANIFEST])
def test_a_truncated_file_is_noticed_and_rebuilt(source, target, name):
    prepare(target, source=source)
    os.truncate(target / name, 2)
    assert not is_prepared(target)
    prepare(target, source=source)
    assert is_prepared(target)


@pytest.mark.parametrize("manifest", [[], None, {}, {"format": folder.FORMAT, "files": []}])
def test_a_foreign_manifest_is_not_prepared(source, target, manifest):
    prepare(target, source=source)
    (target / folder.MANIFEST).write_text(json.dumps(manifest))
    assert not is_prepared(target)


def test_an_older_format_is_not_prepared(source, target, monkeypatch):
    prepare(target, source=source)
    monkeypatch.setattr(folder, "FORMAT", folder.FORMAT + 1)
    assert not is_prepared(target)


@pytest.mark.parametrize("name", [*folder.HALVES, folder.TOKENIZER])
def test_damage_that_keeps_the_size_stops_the_load(source, target, name):
    prepare(target, source=source)
    (target / name).write_bytes((target / name).read_bytes().upper())
    with pytest.raises(EncoderUnavailable, match=f"{name} is damaged"):
        Encoder(target)


@pytest.mark.parametrize("name", model.SHA256)
def test_other_model_files_are_refused(source, target, name):
    (source / name).write_text("another model")
    with pytest.raises(EncoderUnavailable, match="SHA-256"):
        prepare(target, source=source)
    assert not is_prepared(target)


def test_a_missing_source_file_is_named(source, target):
    (source / model.WEIGHTS).unlink()
    with pytest.raises(EncoderUnavailable, match=f"has no {model.WEIGHTS}"):
        prepare(target, source=source)


def test_a_failed_download_gives_its_cause(target):
    with pytest.raises(EncoderUnavailable, match=r"download .* failed.*no route"):
        prepare(target)


def test_a_damaged_copy_in_the_hub_cache_is_downloaded_again(source, target, tmp_path, monkeypatch):
    def download(repository, name, *, force_download, **options):
        cached = tmp_path / name
        if force_download:
            return shutil.copy(source / name, cached)
        cached.write_text("damaged")
        return cached

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    prepare(target)
    assert (target / folder.TOKENIZER).read_bytes() == (source / model.VOCABULARY).read_bytes()


def test_a_folder_that_cannot_be_made_is_explained(source):
    with pytest.raises(EncoderUnavailable, match="could not be prepared"):
        prepare(source / model.WEIGHTS / "encoder", source=source)


def test_a_killed_preparation_is_redone(source, target):
    def die_halfway():
        graph.build = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
        prepare(target, source=source)

    child = multiprocessing.get_context("fork").Process(target=die_halfway, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == -signal.SIGKILL
    assert not is_prepared(target)
    prepare(target, source=source)
    assert is_prepared(target)
    assert not list(target.glob("*.partial"))


def test_concurrent_callers_build_once(source, target):
    messages = []
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: prepare(target, source=source, report=messages.append), range(4)))
    assert is_prepared(target)
    assert messages.count("Building the encoder") == 1
