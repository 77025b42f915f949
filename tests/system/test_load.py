"""A service that is busy: the short form of `make load`, and the faults that need no Neo4j of its own."""

from bench import load
from bench.faults.checks import verify
from bench.faults.scenarios import Faults
from bench.faults.traffic import Traffic


def test_32_clients_on_100_spaces_and_a_small_import_beside_a_large_one(own_service, capsys):
    load.under_load(own_service.home, clients=32, spaces=100, seconds=4)
    load.beside_an_import(own_service.home, 800)

    assert "no error and no stray row" in capsys.readouterr().out


def test_a_kill_lost_or_damaged_vectors_and_a_stalled_model_lose_nothing(own_service):
    faults = Faults(own_service.home, traffic := Traffic(own_service.home, seed=1), seed=1)

    for fault in (
        lambda: faults.kill(("the service",)),
        faults.remove_vectors,
        faults.corrupt_vectors,
        faults.stall_the_model,
    ):
        fault()
        verify(own_service.home, traffic)

    assert (faults.kills.total(), traffic.written >= 15) == (1, True)
