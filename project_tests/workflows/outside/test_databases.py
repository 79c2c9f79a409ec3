import sqlite3
import threading
from contextlib import closing

import pytest

from project_tests.cluster import PASSWORD
from project_tests.workflows.alone import Alone
from tieout.domain.errors import BadInput, Failed
from tieout.workflows.outside import databases

ROWS = [{"name": "A", "value": 1.5}, {"name": "B'); drop table deals; --", "value": None}]
ALL = "select * from deals order by name"


def filled(source, url):
    for query in ("drop table if exists deals", "create table deals (name text, value numeric)"):
        source(url=url, query=query, write=True)
    insert = "insert into deals values (:name, :value)"
    assert source(ROWS, url=url, query=insert, for_each=True, write=True) == ROWS
    return source, url


@pytest.fixture
def lite():
    return filled(Alone("data_source"), "sqlite:///inbox/deals 100%25.db")


@pytest.fixture
def server(postgres, monkeypatch):
    monkeypatch.setenv("DB_PASSWORD", PASSWORD)
    source = Alone("data_source", allowed_hosts=f"127.0.0.1:{postgres.port}")
    return filled(
        source, f"postgresql://tester:${{env:DB_PASSWORD}}@127.0.0.1:{postgres.port}/postgres"
    )


@pytest.fixture(params=["lite", "server"])
def database(request):
    return request.getfixturevalue(request.param)


def test_values_are_bound_and_stay_data(database):
    source, url = database
    query = "select * from deals where name = :name"
    assert (
        source(ROWS, url=url, query=query, parameters={"name": "{{ input[1].name }}"}) == ROWS[1:]
    )
    assert source(ROWS[::-1], url=url, query=query, for_each=True) == ROWS[::-1]
    assert source(url=url, query=query, parameters={"name": "' or 1=1 --"}) == []


@pytest.mark.parametrize(
    "query",
    [
        "delete from deals",
        "with gone as (delete from deals returning *) select * from gone",
        "select 1; commit; delete from deals; commit",
        "drop table deals",
    ],
)
def test_nothing_is_written_unless_it_is_declared(database, query):
    source, url = database
    with pytest.raises(Failed, match="The database said"):
        source(url=url, query=query)
    assert source(url=url, query=ALL) == ROWS


def test_a_function_cannot_write_for_a_query(server):
    source, url = server
    made = "create or replace function wipe() returns void as 'delete from deals' language sql"
    source(url=url, query=made, write=True)
    with pytest.raises(Failed, match=r"read-only transaction.*write: true"):
        source(url=url, query="select wipe()")


def test_a_failed_write_changes_nothing(database):
    source, url = database
    source(url=url, query="create unique index one on deals (name)", write=True)
    insert = "insert into deals (name) values (:name)"
    with pytest.raises(Failed):
        source([{"name": "C"}, {"name": "A"}], url=url, query=insert, for_each=True, write=True)
    assert source(url=url, query=ALL) == ROWS


def test_an_endless_query_is_bounded_and_can_be_cancelled(database, monkeypatch):
    source, url = database
    endless = "with recursive n(i) as (select 1 union all select i + 1 from n) select {} from n"
    monkeypatch.setattr(databases, "MOST_BYTES", 10**5)
    with pytest.raises(Failed, match="gives too much"):
        source(url=url, query=endless.format("i"))
    threading.Timer(0.3, source.cancelled.set).start()
    with pytest.raises(Failed, match=r"interrupted|cancel|stopped"):
        source(url=url, query=endless.format("count(*)"))


@pytest.mark.parametrize("write", [False, True])
def test_sqlite_reaches_no_second_file(lite, tmp_path, write):
    source, url = lite
    with closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.execute("create table private (a)")
    for query in (
        f"attach '{tmp_path}/other.db' as other",
        f"attach '{tmp_path}' || '/other.db' as other",
        f"vacuum into '{tmp_path}/copy.db'",
        f"pragma temp_store_directory = '{tmp_path}'",
    ):
        with pytest.raises(Failed, match="stays within its own file"):
            source(url=url, query=query, write=write)
    assert not (tmp_path / "copy.db").exists()


def test_a_wrong_password_is_not_repeated(server, monkeypatch):
    source, url = server
    assert source(
        url=url, query="select cast(:a as text) as a", parameters={"a": "${env:DB_PASSWORD}"}
    ) == [{"a": "[secret]"}]
    monkeypatch.setenv("DB_PASSWORD", "tester")
    with pytest.raises(Failed, match=r'authentication failed for user "\[secret\]"'):
        source(url=url, query=ALL)


def test_a_server_obeys_the_host_rule_even_when_its_url_is_secret(server, postgres, monkeypatch):
    source, url = server
    monkeypatch.setenv(
        "DB", f"postgres://tester:p%40ss%2Fw0rd%3A%231@127.0.0.1:{postgres.port}/postgres"
    )
    assert source(url="${env:DB}", query=ALL) == ROWS
    shut = Alone("data_source")
    assert "allowed_hosts" in shut.faults(url=url, query=ALL)
    with pytest.raises(BadInput, match="allowed_hosts"):
        shut(url="${env:DB}", query=ALL)


@pytest.mark.parametrize(
    ("config", "fault"),
    [
        ({"url": "postgresql://me:hunter2@db.example.com/a"}, "write ${env:NAME} in its place"),
        ({"url": "postgresql://db.example.com/a?host=other.test"}, "cannot have the option host"),
        ({"url": "postgresql://other.test,db.example.com/a"}, "must name one host"),
        ({"url": "postgresql://me:a/hunter2@db.example.com/a"}, "password is written out"),
        ({"url": "postgresql://me:a@hunter2@db.example.com/a"}, "password is written out"),
        ({"url": "postgresql:///a"}, "must name its host"),
        ({"url": "sqlite:///../a.db"}, "allowed_dirs"),
        ({"url": "sqlite:///file:/a.db?uri=true"}, "cannot have the option uri"),
        ({"url": "duckdb:///inbox/a.db"}, "Use sqlite or postgresql"),
        ({"url": "hunter2"}, "not that of a database"),
        ({"query": "select :nam", "parameters": {"name": 1}}, "Did you mean name?"),
        ({"query": "select {{ input }}"}, "Write :name"),
        ({"sheet": "a"}, "config.sheet is for a file"),
        ({"path": "inbox/a.csv"}, "Give either path"),
    ],
)
def test_faults_are_known_beforehand(config, fault):
    source = Alone("data_source", allowed_hosts="*.example.com")
    faults = source.faults(**{"url": "sqlite:///inbox/a.db", "query": "select 1"} | config)
    assert fault in faults and "hunter2" not in faults
