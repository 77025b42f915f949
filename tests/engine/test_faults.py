"""A short form of `make faults`, and the checks that it rests on."""

import pytest
from support.service import said

from bench.faults.checks import check_space
from bench.faults.store_calls import fail_each_call
from bench.faults.waiting import BrokenPromiseError


@pytest.mark.replicas
def test_a_write_comes_out_whole_whichever_store_call_fails(simulate):
    assert fail_each_call(simulate(), every=7) >= 10


def test_the_checks_can_fail(client):
    client.add(said("Once", "Twice"), wait=True)
    with pytest.raises(BrokenPromiseError, match="Lost"):
        check_space(client, {"Once", "Never"})
    client.add([{"text": "Twice"}], wait=True)
    with pytest.raises(BrokenPromiseError, match="Doubled"):
        check_space(client, {"Once"})
