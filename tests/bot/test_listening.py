import socket

from bot.listening import open_port


def test_connections_send_small_replies_without_delay():
    with (
        open_port("127.0.0.1", 0, "MOODLENS_PORT") as listener,
        socket.create_connection(listener.getsockname()),
        listener.accept()[0] as accepted,
    ):
        assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
