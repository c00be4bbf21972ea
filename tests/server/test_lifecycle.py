import http.client
import json
import signal
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from urllib.parse import urlencode

import httpx
import pytest
from polling import wait_until
from scripted_emendo import SLOW_TEXT, UNBLOCK_FILE, count_logged_batches

SLOW_BODIES = {
    "/api/check": json.dumps({"text": SLOW_TEXT}),
    "/api/fix": json.dumps({"text": SLOW_TEXT}),
    "/v2/check": urlencode({"language": "en", "text": SLOW_TEXT}),
}


def get_check_status(url, text):
    response = httpx.post(f"{url}/api/check", json={"text": text}, trust_env=False, timeout=60)
    return response.status_code


def open_connection(url):
    return closing(http.client.HTTPConnection(url.removeprefix("http://"), timeout=60))


@pytest.mark.parametrize("path", SLOW_BODIES)
def test_a_disconnect_stops_the_check_and_frees_its_slot(start_server, tmp_path, path):
    url, _ = start_server("--max-requests", "1", "--threads", "2")
    with open_connection(url) as connection:
        connection.request("POST", path, SLOW_BODIES[path])
        wait_until(lambda: count_logged_batches(tmp_path))
        assert get_check_status(url, "Fine.") == 503
    wait_until(lambda: get_check_status(url, "Fine.") == 200)


@pytest.mark.parametrize("thread_count", [1, 5])
def test_threads_limits_the_concurrent_checks_in_a_queue(start_server, tmp_path, thread_count):
    url, _ = start_server("--threads", str(thread_count), "--max-requests", "6")
    with ThreadPoolExecutor(7) as pool:
        futures = [
            pool.submit(get_check_status, url, f"Room {number} is blocked.") for number in range(7)
        ]
        # The rejection shows that the other six requests are running or queued.
        assert next(as_completed(futures)).result() == 503
        wait_until(lambda: count_logged_batches(tmp_path) >= thread_count)
        assert get_check_status(url, "Fine.") == 503
        running_count = count_logged_batches(tmp_path)
        (tmp_path / UNBLOCK_FILE).touch()
    assert running_count == thread_count
    assert sorted(future.result() for future in futures) == [200] * 6 + [503]


def test_ctrl_c_exits_during_a_stalled_upload_and_a_long_check(start_server, tmp_path):
    url, process = start_server()
    with open_connection(url) as upload, open_connection(url) as check:
        upload.request("POST", "/api/check", "{", {"Content-Length": "100"})
        check.request("POST", "/api/check", SLOW_BODIES["/api/check"])
        wait_until(lambda: count_logged_batches(tmp_path))
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
