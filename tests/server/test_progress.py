import anyio

from emendo.server.progress import ProgressResponse


async def test_exception_ends_the_stream_and_its_message_is_not_logged(caplog):
    user_text = "private text"
    chunks = []

    def run_check(on_progress):
        on_progress(0.5)
        raise ValueError(user_text)

    async def send(message):
        chunks.append(message.get("body", b""))

    response = ProgressResponse(lambda callback: anyio.to_thread.run_sync(run_check, callback))
    await response({"type": "http"}, None, send)
    assert b"".join(chunks) == b'{"progress":0.5}\n{"error":"the check failed"}\n'
    assert ("ValueError" in caplog.text, user_text in caplog.text) == (True, False)
