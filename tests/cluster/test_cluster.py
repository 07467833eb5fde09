import gc
import socket
import time
from contextlib import contextmanager

import distributed
import numpy as np
import pytest

import mdlframe
from mdlframe import cluster as cluster_module
from mdlframe import runtime
from mdlframe.errors import InputError, MdlframeError
from tests.cluster import tasks


def households():
    """Four groups, each of which mostly gives its own answer to every one of eight questions."""
    rng = np.random.default_rng(0)
    groups = np.arange(600)[:, None] % 4
    answers = np.where(rng.random((600, 8)) < 0.7, groups, rng.integers(4, size=(600, 8)))
    return [[f"q{number}-{answer}" for number, answer in enumerate(row)] for row in answers]


@contextmanager
def local_client(workers):
    gc.collect()  # as in `cluster._dial`
    with (
        distributed.LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            host="127.0.0.1",
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def client():
    with local_client(2) as client:
        yield client


def test_tasks_run_on_both_workers_and_shared_values_are_sent_once(client):
    counted, offsets, processes = tasks.Counted(100), [], set()
    with runtime.running(scheduler=client.scheduler.address):
        for turn in range(1, 4):
            offsets.append(1)
            results = runtime.parallel_map(tasks.add, range(30), counted, offsets)
            assert [total for total, _ in results] == [100 + turn + task for task in range(30)]
            processes |= {process for _, process in results}
    assert counted.pickled == 1
    assert len(processes) == 2


@pytest.mark.parametrize(
    "how",
    [
        {"method": "auto"},
        {"method": "data-driven", "minsup": 15, "max_k": 4, "restarts": 1},
        {"method": "model-driven", "minsup": 15, "max_k": 4},
    ],
    ids=lambda how: how["method"],
)
def test_labels_equal_the_local_ones(client, how):
    data = households()
    local = mdlframe.find_components(data, jobs=1, **how)
    before = tasks_done(client)
    remote = mdlframe.find_components(data, scheduler=client, **how)
    assert tasks_done(client) > before
    assert local.k > 1
    assert remote.labels.tolist() == local.labels.tolist()
    assert remote.bits == local.bits


def tasks_done(client):
    return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def test_labels_are_the_same_when_a_worker_dies_mid_run(tmp_path):
    data, how = households(), {"method": "data-driven", "restarts": 2, "k": 4, "minsup": 15}
    local = mdlframe.find_components(data, jobs=1, **how)
    with local_client(2) as client:
        client.register_plugin(tasks.DieOnce(tmp_path / "died"))
        remote = mdlframe.find_components(data, scheduler=client, **how)
    assert (tmp_path / "died").exists()
    assert remote.labels.tolist() == local.labels.tolist()


def test_an_error_in_a_task_arrives_as_it_is_and_the_client_stays_open(client):
    with runtime.running(scheduler=client), pytest.raises(InputError, match="is refused"):
        runtime.parallel_map(tasks.refuse, range(4))
    assert client.status == "running"


def test_a_time_limit_frees_the_workers(client, tmp_path):
    with runtime.running(scheduler=client), runtime.until_stopped(time.monotonic() + 1) as stop:
        runtime.parallel_map(tasks.spin, range(2), tmp_path)
    assert stop.reason == "time-limit"
    for worker in client.nthreads():
        client.submit(abs, -1, workers=worker, pure=False).result(timeout=30)
    assert len(list(tmp_path.glob("ended-*"))) == len(list(tmp_path.glob("started-*")))


def test_an_unreachable_scheduler_is_named(monkeypatch):
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(InputError, match=address), runtime.running(scheduler=address):
            pass


@pytest.mark.parametrize("address", ["", "nonsense://127.0.0.1", "127.0.0.1:port", 3])
def test_a_malformed_address_is_refused(address):
    with pytest.raises(InputError, match="no Dask scheduler"), runtime.running(scheduler=address):
        pass


def test_a_cluster_that_stays_without_workers_is_an_error(monkeypatch):
    monkeypatch.setattr(cluster_module, "NO_WORKERS_SECONDS", 0.1)
    with (
        local_client(0) as client,
        runtime.running(scheduler=client),
        pytest.raises(MdlframeError, match="no workers"),
    ):
        runtime.parallel_map(abs, range(2))


def test_a_closed_client_is_an_error():
    with local_client(0) as client:
        pass
    with pytest.raises(MdlframeError, match="is closed"), runtime.running(scheduler=client):
        pass
