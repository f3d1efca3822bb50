"""Hermes's real gateway, with adapters that record what they are asked to deliver.

It runs in Hermes's interpreter. Each line of input is a request in JSON, answered by one line.
"""

import asyncio
import importlib
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from datetime import datetime
from pathlib import Path

ANSWERS = os.fdopen(os.dup(1), "w", buffering=1)
os.dup2(2, 1)  # Hermes prints

from agent.secret_scope import set_multiplex_active  # noqa: E402
from cron import jobs, scheduler  # noqa: E402
from gateway import run  # noqa: E402
from gateway.config import GatewayConfig, Platform, PlatformConfig  # noqa: E402
from gateway.platforms import base  # noqa: E402
from gateway.session import SessionSource  # noqa: E402
from hermes_cli.plugins import discover_plugins  # noqa: E402
from timers import fire_timers, settle  # noqa: E402


class Outbox(base.BasePlatformAdapter):
    def __init__(self, platform):
        super().__init__(PlatformConfig(enabled=True, typing_indicator=False), platform)
        self.texts, self.uploads = [], []

    async def send(self, chat_id, content, **_):
        self.texts.append(content)
        return base.SendResult(True)

    async def upload(self, *given, **named):
        self.uploads.append(repr((given, named)))
        return base.SendResult(True)

    async def nothing(self, *_, **__):
        return {}

    send_document = send_multiple_images = send_image = send_image_file = upload
    send_voice = send_video = send_animation = upload
    connect = disconnect = get_chat_info = nothing

    async def deliver(self, event, handler):
        self.texts, self.uploads = [], []
        self.set_message_handler(handler)
        await self.handle_message(event)
        while self._active_sessions:
            await asyncio.sleep(0.005)
        return {"texts": self.texts, "uploads": self.uploads}


class Requests:
    def __init__(self):
        discover_plugins()
        self.runner = run.GatewayRunner(GatewayConfig())

    async def message(
        self, text, platform, kind, chat, user, picture="", profile="", user_name=None
    ):
        source = SessionSource(Platform(platform), chat_id=chat, chat_type=kind, user_id=user)
        source.user_name = user_name
        source.thread_id = chat if kind == "thread" else None
        event = base.MessageEvent(text=text, source=source)
        if picture:
            event.media_urls, event.media_types = [picture], ["image/png"]
        set_multiplex_active(bool(profile))
        with run._profile_runtime_scope(Path(profile)) if profile else nullcontext():
            return await Outbox(source.platform).deliver(event, self.runner._handle_message)

    async def start(self, **message):
        self.started = asyncio.create_task(self.message(**message))

    async def finish(self):
        return await self.started

    async def is_running(self):
        return any(hasattr(agent, "steer") for agent in self.runner._running_agents.values())

    async def replies(self, texts):
        """What becomes of each text as the answer to a command."""
        source = SessionSource(Platform.TELEGRAM, chat_id="1", user_id="1")
        event, outbox = base.MessageEvent(text="/recall", source=source), Outbox(source.platform)
        return [await outbox.deliver(event, lambda _, t=t: asyncio.sleep(0, t)) for t in texts]

    async def variables(self, values):
        os.environ.update(values)

    async def wait_until(self, moment):
        """Set the time that memory sees, and let its timers go off."""
        await asyncio.to_thread(settle)
        recording = importlib.import_module("hermes_plugins.recall.recall.memory.turns.recording")
        recording.now = datetime.fromisoformat(moment).astimezone
        await asyncio.to_thread(fire_timers)

    async def run_last_job(self):
        with ThreadPoolExecutor() as pool:  # like the scheduler's, it has no chat's context
            job = pool.submit(scheduler.run_job, jobs.load_jobs()[-1])
            return (await asyncio.wrap_future(job))[2]

    async def api(self, text):
        from gateway.platforms.api_server import APIServerAdapter

        server = APIServerAdapter(PlatformConfig(enabled=True))
        result, _ = await server._run_agent(text, [], session_id=os.urandom(6).hex())
        return result["final_response"]


async def main():
    requests = Requests()
    while line := await asyncio.to_thread(sys.stdin.readline):
        name, arguments = json.loads(line)
        answer = await asyncio.wait_for(getattr(requests, name)(**arguments), 200)
        print(json.dumps(answer), file=ANSWERS)
    os._exit(0)  # Hermes leaves threads behind


asyncio.run(main())
