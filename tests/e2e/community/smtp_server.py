"""An SMTP server on loopback. It prints its port, and then each mail as a line of JSON."""

import asyncio
import json
from email import message_from_bytes, policy

from aiosmtpd.smtp import SMTP


class Printer:
    async def handle_DATA(self, server, session, envelope):
        if envelope.rcpt_tos[0].startswith("refused"):
            return "550 No such user"
        mail = message_from_bytes(envelope.content, policy=policy.default)
        fields = {"to": envelope.rcpt_tos, "headers": mail.keys(), "text": mail.get_content()}
        print(json.dumps(fields), flush=True)
        return "250 OK"


async def main():
    loop = asyncio.get_running_loop()
    server = await loop.create_server(lambda: SMTP(Printer(), hostname="localhost"), "127.0.0.1", 0)
    print(server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()


asyncio.run(main())
