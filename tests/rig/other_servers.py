"""What else answers on a network: a phone in the manner of droid-mcp, and a plain web server."""

import contextlib
import datetime
import hashlib
import json
import ssl
import tempfile
import threading
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.authorizations.append(self.headers.get("Authorization"))
        status, headers, content = self.server.answer(self, body)
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(content), "Connection": "close"}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_DELETE = do_POST

    def log_message(self, *arguments):
        pass


class WebServer(ThreadingTCPServer):
    """Serves while it is entered. `authorizations` has that header, or None, for each request."""

    allow_reuse_address = daemon_threads = True
    scheme = "http"

    def __init__(self, host="127.0.0.1", port=0):
        super().__init__((host, port), _Handler)
        self.host, self.port = self.server_address
        self.authorizations = []

    @property
    def url(self):
        return f"{self.scheme}://{self.host}:{self.port}/mcp"

    def answer(self, request, body):
        return 200, {"Content-Type": "text/html"}, b"<!DOCTYPE html><title>Printer</title>"

    def handle_error(self, request, client_address):
        """Callers hang up, and refuse certificates."""

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


class DroidMcp(WebServer):
    """With `tls`, it has a self-signed certificate, and its `fingerprint`."""

    def __init__(self, *, tls=False, token="droid-0123456789abcdefghijklmnopqrstuvwxyz", **address):
        super().__init__(**address)
        self.token, self.fingerprint = token, None
        if tls:
            self.renew_certificate()

    @property
    def pairing_code(self):
        about = {"token": self.token, "tls_fingerprint": self.fingerprint}
        return json.dumps({"v": 1, "url": self.url, "name": "Galaxy S24", **about})

    def renew_certificate(self):
        from cryptography import x509
        from cryptography.hazmat.primitives import hashes, serialization
        from cryptography.hazmat.primitives.asymmetric import ec

        key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=droid-mcp")
        years = datetime.datetime(2020, 1, 1), datetime.datetime(2060, 1, 1)
        certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, *years).sign(
            key, hashes.SHA256()
        )
        pem, der = serialization.Encoding.PEM, serialization.Encoding.DER
        secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        self._tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "pem").write_bytes(secret + certificate.public_bytes(pem))
            self._tls.load_cert_chain(Path(folder, "pem"))
        self.scheme = "https"
        self.fingerprint = hashlib.sha256(certificate.public_bytes(der)).digest().hex(":").upper()

    def finish_request(self, request, client_address):
        secured = self.fingerprint and self._tls.wrap_socket(request, server_side=True)
        with secured or contextlib.nullcontext(request) as connection:
            super().finish_request(connection, client_address)

    def answer(self, request, body):
        if self.token and request.headers.get("Authorization") != f"Bearer {self.token}":
            return 401, {"WWW-Authenticate": 'Bearer realm="droid-mcp"'}, b""
        if "id" not in (message := json.loads(body or "{}")):
            return 202 if body else 405, {}, b""
        about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "droid-mcp", "version": "0.10"}}
        result = {
            "initialize": {"protocolVersion": "2024-11-05", **about},
            "tools/list": {"tools": [{"name": "battery", "inputSchema": {"type": "object"}}]},
            "tools/call": {"content": [{"type": "text", "text": "87%"}]},
        }.get(message["method"], {"status": "ok"})
        reply = {"jsonrpc": "2.0", "id": message["id"], "result": result}
        return 200, {"Content-Type": "application/json"}, json.dumps(reply).encode()
