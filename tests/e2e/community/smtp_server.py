"""An SMTP server on loopback. It prints its port, and then each mail as a line of JSON.

With the arguments SCHEME CERTIFICATE KEY, it takes mail only over TLS, and from ada with the password "p@ss".
"""

import asyncio
import json
import ssl
import sys
from email import message_from_bytes, policy

from aiosmtpd.smtp import SMTP, AuthResult


class Printer:
    async def handle_DATA(self, server, session, envelope):
        if envelope.rcpt_tos[0].startswith("refused"):
            return "550 No such user"
        mail = message_from_bytes(envelope.content, policy=policy.default)
        fields = {"to": envelope.rcpt_tos, "headers": mail.keys(), "text": mail.get_content()}
        print(json.dumps(fields), flush=True)
        return "250 OK"


def authenticate(server, session, envelope, mechanism, given):
    return AuthResult(success=given == (b"ada", b"p@ss"), handled=False)


async def main(scheme=None, certificate=None, key=None):
    options, tls = {}, None
    if scheme:
        tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        tls.load_cert_chain(certificate, key)
        options = {"authenticator": authenticate, "auth_required": True, "auth_require_tls": scheme == "smtp"}
    if scheme == "smtp":
        options, tls = {**options, "tls_context": tls, "require_starttls": True}, None
    loop = asyncio.get_running_loop()
    server = await loop.create_server(lambda: SMTP(Printer(), hostname="localhost", **options), "127.0.0.1", 0, ssl=tls)
    print(server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()


asyncio.run(main(*sys.argv[1:]))
