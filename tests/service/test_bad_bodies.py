"""Bodies that are cheap to send and dear to read, against a process with little memory."""

import gzip
import json
import resource
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from scripts.bench.memory import high_water_megabytes
from tests.support import events
from tests.support.deployment import deployment_at

MIB = 2**20
GZIP = {"Content-Encoding": "gzip"}
SNAPSHOT = b'{"events": [{"type": "snapshot", "event_id": "e", "data": {%b}}]}'


def many(item, count):
    return b"[%b]" % b",".join([item] * count)


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    with deployment_at(tmp_path_factory.mktemp("capped")) as service:
        pid = service.parts["gateway"].process.pid
        resource.prlimit(pid, resource.RLIMIT_DATA, (512 * MIB,) * 2)
        yield service


@pytest.fixture
def post(capped):
    api = capped.new_repo()
    yield lambda path, *sent: api.send("POST", f"/v1/{path}?repo_id={api.repo_id}", *sent)
    assert high_water_megabytes(capped.parts["gateway"].process.pid) < 300
    assert api.sync(events.finding("f1"))["accepted"] == 1


def test_an_oversized_body_is_refused_whether_or_not_it_states_its_length(post):
    assert post("sync", bytes(30 * MIB)).problem == (413, "too_large")
    assert post("sync", iter([bytes(MIB)] * 30)).problem == (413, "too_large")


@pytest.mark.parametrize(("encoding", "bits"), [("gzip", 31), ("DEFLATE", 15)])
def test_many_highly_compressed_bodies_at_once_are_refused(post, encoding, bits):
    packer = zlib.compressobj(wbits=bits)
    start, more = (packer.compress(bytes(MIB)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    gigabyte = start + more * 1000
    with ThreadPoolExecutor(20) as pool:
        sent = [
            pool.submit(post, "sync", gigabyte, {"Content-Encoding": encoding}) for _ in range(20)
        ]
    assert {reply.result().problem for reply in sent} == {(413, "too_large")}


@pytest.mark.parametrize(
    ("body", "encoding"),
    [
        (gzip.compress(b'{"events": []}')[:-4], "gzip"),
        (gzip.compress(b'{"events": []}') + b"more", "gzip"),
        (b'{"events": []}', "br"),
    ],
    ids=["cut short", "followed", "unknown"],
)
def test_a_body_that_cannot_be_unpacked_whole_is_refused(post, body, encoding):
    assert post("sync", body, {"Content-Encoding": encoding}).problem == (400, "bad_request")


@pytest.mark.parametrize("opening", [b"[", b'{"a":'])
def test_a_deeply_nested_body_is_refused(post, opening):
    assert post("sync", opening * 100_000).problem == (400, "bad_request")
    assert post("sync", opening * 2_000_000).problem == (413, "too_large")


def test_a_payload_is_refused_at_each_depth_around_the_one_that_python_can_parse(post):
    bodies = (b'{"kind": "k", "payload": %b}' % (b"[" * n + b"]" * n) for n in range(940, 1010))
    assert {post("jobs", body).status for body in bodies} == {400}


@pytest.mark.parametrize("item", [b"{}", b"[[]]", b"0"])
def test_millions_of_tiny_values_are_refused_before_they_are_parsed(post, item):
    body = b'{"kind": "\\"\\\\", "payload": %b}' % many(item, 9 * MIB // (len(item) + 1))
    assert post("jobs", gzip.compress(body, 1), GZIP).problem == (413, "too_large")


def test_commas_and_brackets_in_a_text_are_not_values(post):
    payload = '",[{\\' * 510_000
    reply = post("jobs", json.dumps({"kind": "k", "payload": payload}).encode())
    assert reply.body["job"]["payload"] == payload


def test_the_most_values_that_are_let_in_fit_in_memory(post):
    keys = b",".join(b'"%x": 1.5' % number for number in range(450_000))
    body = b'{"kind": "k", "payload": [{%b}, %b]}' % (keys, many(b'{"": {"": {}}}', 49_000))
    assert "must not be longer" in post("jobs", body).body["error"]["message"]


def test_a_long_list_of_invalid_items_costs_no_more_than_its_first(post):
    assert post("jobs", b'{"jobs": %b}' % many(b"{}", 140_000)).status == 400
    for data in (b'"files": ' + many(b"{}", 140_000), b'"removed": ' + many(b"0", 490_000)):
        (rejection,) = post("sync", SNAPSHOT % data).body["rejected"]
        assert rejection["code"] == "invalid_event"


def test_texts_of_many_words_are_stored_a_few_at_a_time(capped):
    """In Chinese each character is a word, and each word's row repeats the repository's id."""
    api, pid = capped.new_repo().about("r" * 255), capped.parts["gateway"].process.pid
    text = "".join(map(chr, range(0x4E00, 0x4E00 + 20_000)))
    commits = api.metric("auwai_ingest_commit_batch_size_count")
    assert api.sync(*(events.finding(f"f{n}", text) for n in range(4)))["accepted"] == 4
    assert api.metric("auwai_ingest_commit_batch_size_count") == commits + 4
    assert high_water_megabytes(pid) < 300
