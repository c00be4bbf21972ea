"""Latency, throughput and memory of the HTTP server and the language server, on loopback."""

import asyncio
import http.client
import json
import re
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median, quantiles
from urllib.parse import urlencode

from common import (
    EMENDO_EXECUTABLE,
    build_argument_parser,
    read_edited_prose,
    read_essays,
    read_peak_megabytes,
    start_server,
    take_first_words,
)
from lsprotocol import types
from pygls.lsp.client import LanguageClient

from emendo.text.sentences import split_paragraph


def measure_requests(port: int, texts: list[str]) -> tuple[list[object], list[float]]:
    """Return each text's matches and request latency in milliseconds, using one connection."""
    connection, responses, times = http.client.HTTPConnection("127.0.0.1", port), [], []
    for text in texts:
        start = time.perf_counter()
        connection.request("POST", "/v2/check", urlencode({"language": "en", "text": text}))
        responses.append(json.load(connection.getresponse())["matches"])
        times.append(1000 * (time.perf_counter() - start))
    connection.close()
    return responses, times


def format_latencies(times: list[float]) -> str:
    return f"median {median(times):.1f} ms, 95th percentile {quantiles(times, n=20)[-1]:.1f} ms"


def truncate_text(text: str, word_count: int) -> str:
    return "\n\n".join(take_first_words(text.split("\n\n"), word_count))


def report_latency(sentences: list[str], long_text: str) -> None:
    with start_server("--cache", "0") as (_, port):
        sequential_responses, times = measure_requests(port, sentences[:800])
        print(
            f"One sentence: {format_latencies(times)}."
            f" One client: {800 / sum(times) * 1000:.0f} a second"
        )
        with ThreadPoolExecutor(16) as pool:
            start = time.perf_counter()
            client_responses = pool.map(
                lambda n: measure_requests(port, sentences[50 * n : 50 * n + 50])[0], range(16)
            )
            is_same = [
                response for responses in client_responses for response in responses
            ] == sequential_responses
            print(
                f"16 clients: {800 / (time.perf_counter() - start):.0f} a second."
                f" Same answers: {is_same}"
            )
            running = pool.submit(measure_requests, port, [long_text])
            times = measure_requests(port, sentences[:200])[1]
            print(
                f"One sentence beside {len(long_text.split()):,} words: {format_latencies(times)}."
                f" Overlapped: {not running.done()}"
            )


def report_memory(sentences: list[str]) -> None:
    with start_server() as (process_id, port):
        for request_count in range(0, 10_000, 2000):
            with ThreadPoolExecutor(2) as pool:
                list(
                    pool.map(
                        lambda start: measure_requests(port, sentences[start : start + 1000]),
                        (request_count, request_count + 1000),
                    )
                )
            print(
                f"After {request_count + 2000:,} requests:"
                f" {read_peak_megabytes(process_id):.0f} MB",
                flush=True,
            )


async def report_edit_latency(name: str, text: str, language: str) -> None:
    client, published = LanguageClient("benchmark", "1"), asyncio.Queue()
    client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(
        lambda params: published.put_nowait(params)
    )
    await client.start_io(EMENDO_EXECUTABLE, "lsp")
    await client.initialize_async(types.InitializeParams(capabilities=types.ClientCapabilities()))
    client.text_document_did_open(
        types.DidOpenTextDocumentParams(types.TextDocumentItem("untitled:a", language, 0, text))
    )
    count = len((await published.get()).diagnostics)
    lines = [index for index, line in enumerate(text.split("\n")) if len(line) > 200]
    times = []
    for version, line in enumerate(lines[:: len(lines) // 30], 1):
        position = types.Position(line, 100)
        change = types.TextDocumentContentChangePartial(
            range=types.Range(position, position), text="e"
        )
        document = types.VersionedTextDocumentIdentifier(uri="untitled:a", version=version)
        start = time.perf_counter()
        client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        await published.get()
        times.append(1000 * (time.perf_counter() - start))
    print(
        f"An edit in {len(text.split()):,} words of {name},"
        f" with {count:,} diagnostics: {format_latencies(times)}"
    )
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()


def main() -> None:
    data = build_argument_parser(__doc__).parse_args().data
    prose, learners = (
        read_edited_prose(data, "dev"),
        [essay["text"] for essay in read_essays(data, "train")],
    )
    sentences = [
        text[tokens[0].start : tokens[-1].end]
        for text in learners[::2]
        for tokens in split_paragraph(text)
    ]
    report_latency(sentences, truncate_text(prose, 40_000))
    for language in ("plaintext", "markdown", "latex"):
        text = truncate_text(prose[-400_000:], 20_000)
        asyncio.run(
            report_edit_latency(f"edited prose as {language}", re.sub("[%$&]", "", text), language)
        )
    asyncio.run(
        report_edit_latency(
            "essays", truncate_text("\n\n".join(learners[1500:]), 20_000), "plaintext"
        )
    )
    report_memory(sentences)


if __name__ == "__main__":
    main()
