"""A real PostgreSQL on loopback, from the programs that `.ci/servers` installs."""

import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

PASSWORD = "test-password"
# It refuses to run as root.
USER = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None


def is_installed():
    """A machine's own PostgreSQL often lacks pgvector, and then does not count."""
    found = shutil.which("pg_ctl")
    config = found and shutil.which("pg_config", path=Path(found).resolve().parent)
    if not config:
        return False
    shared = subprocess.check_output([config, "--sharedir"], text=True).strip()
    return Path(shared, "extension", "vector.control").exists()


class Cluster:
    def __init__(self, durable=False, follows=None):
        """It is a streaming replica of the cluster that it `follows`."""
        self._folder = Path(tempfile.mkdtemp(prefix="lore-postgres-"))
        self._data = self._folder / "data"
        if USER:
            shutil.chown(self._folder, USER)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        if follows:
            self._run(
                "pg_basebackup", "-D", self._data, "-d", follows.url(), "-R", "--checkpoint=fast", "--no-sync"
            )
        else:
            (self._folder / "password").write_text(PASSWORD)
            account = ("--username=lore", "--pwfile=password", "--auth=scram-sha-256")
            # A locale that sorts unlike SQLite, as most servers' do.
            locale = ("--encoding=UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en")
            self._run("initdb", self._data, "--no-sync", *account, *locale)
        settings = {"port": self.port, "listen_addresses": "127.0.0.1", "unix_socket_directories": ""}
        settings |= {"fsync": "on" if durable else "off", "max_connections": 300, "max_wal_size": "4GB"}
        with (self._data / "postgresql.conf").open("a") as file:
            file.writelines(f"{name} = '{value}'\n" for name, value in settings.items())
        self.start()

    def url(self, database="postgres", user="lore", password=PASSWORD):
        return f"postgresql://{user}:{password}@127.0.0.1:{self.port}/{database}"

    def sql(self, statement, database="postgres"):
        import psycopg  # Every run imports this module, and Windows on Arm has no psycopg.

        with psycopg.connect(self.url(database), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def start(self):
        self._run("pg_ctl", "start", "--wait", "-D", self._data, "-l", self._folder / "log")

    def crash(self):
        self._run("pg_ctl", "stop", "--mode=immediate", "-D", self._data)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if (self._data / "postmaster.pid").exists():
            self.crash()
        shutil.rmtree(self._folder)

    def _run(self, program, *arguments):
        command = [Path(shutil.which(program)).resolve(), *arguments]
        done = subprocess.run(
            command, user=USER, cwd=self._folder, capture_output=True, text=True, timeout=300, check=False
        )
        assert done.returncode == 0, done.stderr
