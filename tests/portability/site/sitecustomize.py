"""Refuses every connection and every look-up of a host, and notes it in a file."""

import os
import sys
from pathlib import Path

_OUTWARD = ("socket.connect", "socket.sendto", "socket.sendmsg", "socket.getaddrinfo", "socket.gethostby")


def _refuse(event, arguments):
    if event.startswith(_OUTWARD):
        with Path(os.environ["LORE_TEST_CONNECTIONS"]).open("a", encoding="utf-8") as log:
            print(event, arguments, file=log)
        raise OSError("there is no network")


sys.addaudithook(_refuse)
