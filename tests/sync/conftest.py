import glob
import os
import shutil
import subprocess
import tempfile
import uuid

import psycopg
import pytest

from sync.hub.store import Store


@pytest.fixture(scope="session")
def postgres():
    """A real server, on a socket in a folder of its own. It refuses to run as root."""
    initdb = shutil.which("initdb") or max(glob.glob("/usr/lib/postgresql/*/bin/initdb"))
    folder = tempfile.mkdtemp(prefix="groundvault-postgres-")
    user = "nobody" if os.geteuid() == 0 else None
    if user:
        shutil.chown(folder, user)

    def run(program, *args):
        command = [os.path.join(os.path.dirname(os.path.realpath(initdb)), program), "-D", f"{folder}/data", *args]
        subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

    run("initdb", "-U", "test", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync")
    run("pg_ctl", "start", "-w", "-l", f"{folder}/log", "-o", f"-k {folder} -h '' -F")
    yield folder
    run("pg_ctl", "stop", "-m", "immediate")
    shutil.rmtree(folder)


@pytest.fixture
def new_postgres_database(postgres):
    def make(options=""):
        name = f"hub_{uuid.uuid4().hex}"
        with psycopg.connect(host=postgres, user="test", dbname="postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} {options}")
        return f"postgresql://test@/{name}?host={postgres}"

    return make


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path):
    if request.param == "sqlite":
        return str(tmp_path / "hub.db")
    return request.getfixturevalue("new_postgres_database")()


@pytest.fixture
def store(database):
    opened = Store(database)
    yield opened
    opened.close()
