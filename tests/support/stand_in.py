"""A loopback stand-in for WeChat and DeepSeek: an HTTP or SOCKS5 proxy that ends TLS itself and never dials out."""

import socket
import ssl
import struct
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import trustme

NAMES = ("mp.weixin.qq.com", "mmbiz.qpic.cn", "res.wx.qq.com", "mpvideo.qpic.cn", "api.deepseek.com")


@dataclass
class Request:
    url: str
    headers: dict
    body: bytes
    at: float
    method: str


def reply(body=b"", status=200, headers=(), delay=0):
    def send(handler):
        time.sleep(delay)
        handler.send_response(status)
        for name, value in {"Content-Length": len(body), **dict(headers)}.items():
            if value is not None:
                handler.send_header(name, value)
        handler.end_headers()
        handler.wfile.write(body)
        # Only a body of the stated length leaves the connection fit for another request.
        handler.keep_alive = "Content-Length" not in dict(headers)

    return send


def redirect(location):
    return reply(status=302, headers={"Location": location})


def stall(handler):
    handler.server.closing.wait(60)


def drip(start=b"HTTP/1.1 200 OK\r\n\r\n", piece=b"\n"):
    def send(handler):
        handler.wfile.write(start)
        for _ in range(600):
            if handler.server.closing.wait(0.05):
                return
            handler.wfile.write(piece)

    return send


def reset(handler):
    handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 5000\r\n\r\n<html>")
    handler.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(OSError, ValueError):  # the client has gone, or the tunnel is closed
            first = self.connection.recv(1, socket.MSG_PEEK)
            if first == b"\x05":
                self._socks()
            elif first == b"\x16":
                self._serve_tls()
            else:
                self.handle_one_request()

    def _socks(self):
        self.rfile.read(self.rfile.read(2)[1])
        self.wfile.write(b"\x05\x00")
        self.server.tunnels.append(self.rfile.read(self.rfile.read(5)[4]).decode())
        self.rfile.read(2)
        self.wfile.write(b"\x05\x00\x00\x01\x00\x00\x00\x00\x00\x00")
        self._serve_tls()

    def do_CONNECT(self):
        self.server.tunnels.append(self.path.partition(":")[0])
        self.server.logins.append(self.headers["Proxy-Authorization"])
        if self.server.wants_login and not self.server.logins[-1]:
            self.send_error(407)
            return
        self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        self._serve_tls()

    def _serve_tls(self):
        with self.server.context.wrap_socket(self.connection, server_side=True) as self.request:
            self.setup()
            self.keep_alive = True
            while self.keep_alive and not self.server.closing.is_set():
                self.keep_alive = False
                self.handle_one_request()
            self.finish()

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        url = f"https://{self.headers['Host']}{self.path}"
        self.server.requests.append(
            Request(url, {k.lower(): v for k, v in self.headers.items()}, body, time.monotonic(), self.command)
        )
        self.server.answer(url)(self)

    do_POST = do_GET

    def log_message(self, *_):
        pass


@cache
def _certificates(folder):
    """Return the server's TLS context, and the file of the authority that signed it."""
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    issued = authority.issue_cert(*NAMES)
    # With its root, as inspecting proxies send it. Wine's certificate check lets a chain without one pass.
    chain = folder / "chain.pem"
    chain.write_bytes(issued.private_key_and_cert_chain_pem.bytes() + authority.cert_pem.bytes())
    context.load_cert_chain(chain)
    authority.cert_pem.write_to_path(folder / "authority.pem")
    return context, folder / "authority.pem"


class StandIn(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.context, self.certificate = _certificates(folder)
        self.address = f"127.0.0.1:{self.server_port}"
        self.requests, self.tunnels, self.logins, self.closing = [], [], [], threading.Event()
        self.wants_login, self._routes = False, {}
        self._open, self._thread = True, threading.Thread(target=self._accept, daemon=True)
        self._thread.start()

    def _accept(self):
        while self._open:
            self.handle_request()

    def verify_request(self, request, client_address):
        return self._open

    @property
    def environment(self):
        return {"HTTPS_PROXY": f"http://{self.address}", "SSL_CERT_FILE": str(self.certificate)}

    def serve(self, url, *answers):
        """Give these answers in turn, and the last one from then on. The query is ignored."""
        self._routes[urlsplit(url)[1:3]] = [reply(each) if isinstance(each, bytes) else each for each in answers]

    def answer(self, url):
        answers = self._routes.get(urlsplit(url)[1:3], [reply(status=404)])
        return answers.pop(0) if len(answers) > 1 else answers[0]

    def wait_for_requests(self, count):
        for _ in range(3000):
            if len(self.requests) >= count:
                return
            time.sleep(0.01)
        raise AssertionError(f"only {len(self.requests)} of {count} requests came")

    def server_close(self):
        self.closing.set()
        if self._open:
            self._open = False
            with socket.create_connection(self.server_address):  # this wakes the thread, which need not poll
                self._thread.join()
        super().server_close()
