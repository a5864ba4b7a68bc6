"""Starts Arize Phoenix so that it listens on loopback alone, and reaches nothing else."""

import sys

from phoenix.server.grpc_server import GrpcServer
from phoenix.server.main import main


def refuse_other_hosts(event, arguments):
    if event == "socket.getaddrinfo" and arguments[0] not in ("127.0.0.1", "localhost"):
        raise OSError("The benchmark is offline.")


async def stay_closed(_):
    """Its gRPC port is not used here, and has no setting for the address that it listens on."""


sys.addaudithook(refuse_other_hosts)
GrpcServer.__aenter__ = stay_closed
main()
