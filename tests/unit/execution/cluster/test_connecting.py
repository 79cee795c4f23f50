"""What the judge says when it cannot connect to a scheduler on loopback."""

import gc
import socket

import dask
import pytest
from distributed import LocalCluster, Security

from judge.building.table import Languages
from judge.errors import JudgeError
from judge.execution.cluster import connection, membership
from judge.judging.session import Observer, Session, Settings


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keys")
    for name in ("own", "other"):
        made = Security.temporary()
        (folder / f"{name}.pem").write_text(made.tls_ca_file)
        (folder / f"{name}.key").write_text(made.tls_client_key)
    (folder / "notes.txt").write_text("no certificate")
    return folder


@pytest.fixture(scope="module")
def secure_address(keys):
    files = {"tls_ca_file": str(keys / "own.pem")}
    for role in ("client", "scheduler"):
        files[f"tls_{role}_cert"] = str(keys / "own.pem")
        files[f"tls_{role}_key"] = str(keys / "own.key")
    with LocalCluster(
        n_workers=0,
        processes=False,
        host="127.0.0.1",
        protocol="tls://",
        security=Security(require_encryption=True, **files),
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        yield cluster.scheduler_address


def configured(keys, files):
    names = (f"distributed.comm.tls.{name}" for name in ("ca-file", "client.cert", "client.key"))
    paths = (str(keys / file) for file in files.split())
    return dask.config.set(dict(zip(names, paths, strict=False)))


def error_at(address):
    # A failed client that is collected while the next one starts waits for that one's lock.
    gc.collect()
    with (
        Session(None, Languages(), Settings(), Observer()) as session,
        pytest.raises(JudgeError) as raised,
        connection.on_cluster(address, session, None),
    ):
        pass
    return str(raised.value)


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ("gone.pem own.pem own.key", ["gone.pem: cannot read", "tls.ca-file"]),
        ("own.pem gone.pem own.key", ["gone.pem: cannot read", "tls.client.cert"]),
        ("own.pem own.pem gone.key", ["gone.key: cannot read", "tls.client.key"]),
        ("own.pem notes.txt own.key", ["cannot be used", "notes.txt"]),
        ("own.pem own.pem other.key", ["cannot be used", "other.key"]),
        ("other.pem own.pem own.key", ["TLS fails", "certificate verify failed"]),
        ("own.pem other.pem other.key", ["TLS fails", "certificate"]),
        ("", ["needs a certificate", "For TLS"]),
    ],
)
def test_a_wrong_certificate_is_named_as_the_cause(keys, secure_address, files, said):
    with configured(keys, files):
        message = error_at(secure_address)
    assert all(words in message for words in said), message
    assert "no Dask scheduler answers" not in message


def test_the_right_certificate_connects(keys, secure_address, monkeypatch):
    monkeypatch.setattr(membership, "_START_SECONDS", 0.1)
    with configured(keys, "own.pem own.pem own.key"):
        assert "has no worker" in error_at(secure_address)


def test_an_address_without_tls_for_a_scheduler_with_it(secure_address):
    assert "For TLS" in error_at(secure_address.replace("tls://", "tcp://"))


def test_an_address_with_no_scheduler_and_one_that_is_no_address(monkeypatch):
    monkeypatch.setattr(connection, "_CONNECT_SECONDS", 0.1)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        assert f"no Dask scheduler answers at {address}" in error_at(address)
    assert "is not an address" in error_at("ftp://127.0.0.1:1")
