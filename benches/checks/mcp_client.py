#!/usr/bin/env python3
"""Holds a dialog through the official MCP client for Python (`pip install mcp`), over both transports.

Start `signpost serve --starter` first; the second transport runs `signpost mcp` on the same data folder.
"""

import argparse
import asyncio
from typing import Any

from mcp import Client, StdioServerParameters


async def hold_a_dialog(transport: str, server: Any, mode: str) -> None:
    async with Client(server, mode=mode) as client:

        async def call(tool: str, **arguments: Any) -> Any:
            result = await client.call_tool(tool, arguments)
            assert not result.is_error, result.content
            return result.structured_content

        assert len((await client.list_tools()).tools) == 4
        turn = await call("find_services", goal="I want to find accommodation in Toronto")
        question = turn["questions"][0]
        turn = await call("answer_questions", dialog=turn["dialog"], turn=turn["turn"], yes=[question["id"]])
        service = turn["services"][0]["id"]
        await call("get_operation", service=service)
        following = await call("report_use", dialog=turn["dialog"], service=service)
        print(f"{transport}, {client.protocol_version}: {question['text']} Yes. {service}, then {following['next']}")


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", default="target/release/signpost")
    parser.add_argument("--data", default="signpost-data")
    parser.add_argument("--url", default="http://127.0.0.1:7700/mcp")
    options = parser.parse_args()
    command = StdioServerParameters(command=options.binary, args=["mcp", "--data", options.data])
    for mode in ("auto", "legacy"):
        await hold_a_dialog("HTTP", options.url, mode)
        await hold_a_dialog("stdio", command, mode)


if __name__ == "__main__":
    asyncio.run(main())
