import http.client
import json
from urllib.parse import urlsplit

import pytest

from project_tests.helpers import tieout
from project_tests.studio.serving import serving
from tieout.studio.calls import LARGEST_CALL, LARGEST_UPLOAD, Download, all_calls

OWN = {"X-Tieout": "1"}
ELSEWHERE = "another-site.example"


@pytest.mark.parametrize(
    "headers",
    [
        {},  # as a form on another site would send it
        OWN | {"Host": ELSEWHERE},  # a name that was pointed at this machine
        OWN | {"Host": f"localhost.{ELSEWHERE}"},
        OWN | {"Origin": f"https://{ELSEWHERE}"},
        OWN | {"Origin": "http://127.0.0.1:1"},
        OWN | {"Origin": "null"},
        OWN | {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_only_the_studios_own_pages_can_call_it(studio, headers):
    own = OWN | {"Origin": studio.url, "Sec-Fetch-Site": "same-origin"}
    assert studio.http.post("/api/shell.about", headers=own).status_code == 200
    assert studio.http.post("/api/shell.about", headers=headers).status_code == 403


def test_another_site_can_link_to_a_page_and_do_no_more(studio):
    foreign = {"Sec-Fetch-Site": "cross-site"}
    page = studio.http.get("/panel", headers=foreign)
    policy = page.headers["content-security-policy"]
    assert page.status_code == 200
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
    assert not any(word in policy for word in ("unsafe", "http", "*"))
    assert studio.http.get("/panel", headers={"Host": ELSEWHERE}).status_code == 403
    assert studio.http.get("/api/panel.exported", headers=foreign).status_code == 403
    assert studio.http.get("/api/panel.start").status_code == 405
    consent = studio.http.options("/api/panel.start", headers={"Origin": f"https://{ELSEWHERE}"})
    assert "access-control-allow-origin" not in consent.headers


def test_only_exports_and_stored_texts_can_be_read(studio):
    for name in ("../tieout.toml", str(studio.home / "tieout.toml"), "onepagers"):
        reply = studio.http.get("/api/panel.exported", params={"args": json.dumps({"name": name})})
        assert reply.status_code == 400
    for document in ("../../tieout.toml", "0" * 32):
        assert "does not hold" in studio.post("tie.pages", document=document, offset=0).text
    assert studio.http.get("/static/%2e%2e/app.py").status_code == 404


def test_a_file_that_could_hold_a_script_is_saved_and_not_shown():
    for name in ("page.html", "logo.svg", 'a"\r\nb.md'):
        headers = Download(name, b"<script></script>").response().headers
        assert headers["content-type"] == "application/octet-stream"
        assert headers["content-disposition"].startswith("attachment")
        assert "\n" not in headers["content-disposition"]


def test_too_large_a_body_is_refused_before_it_is_read(studio):
    upload = next(call.name for call in all_calls() if call.takes_upload)
    connection = http.client.HTTPConnection(urlsplit(studio.url).netloc)
    connection.request("POST", f"/api/{upload}", None, OWN | {"Content-Length": LARGEST_UPLOAD + 1})
    assert b"limit of 100 MB" in connection.getresponse().read()
    connection.close()
    unannounced = iter([b" " * LARGEST_CALL, b" "])
    reply = studio.http.post("/api/shell.about", content=unannounced, headers=OWN)
    assert "limit of 2 MB" in reply.text


def test_bad_input_reaches_the_page_as_its_message(studio):
    def refusal(**wanted):
        reply = studio.post("panel.start", wanted={"tickers": "LNTRN", "years": "2024", **wanted})
        assert reply.status_code == 400
        return reply.json()["error"]

    assert "LNTRM is not in the sample" in refusal(tickers="LNTRM")
    assert "reversed" in refusal(years="2024-2021")
    assert "form: Input should be" in refusal(form=10)
    assert "no analysis" in studio.post("panel.grid", run="none", measure="revenue").text


def test_beyond_loopback_a_token_is_needed_and_is_checked(tmp_path):
    refused = tieout("studio", "--host", "0.0.0.0", "--port", "0")
    assert refused.returncode == 2 and "TIEOUT_STUDIO_TOKEN" in refused.stderr
    token = "a-token-of-some-length"
    with serving(tmp_path, "--allow-host", "desk.example", TIEOUT_STUDIO_TOKEN=token) as studio:
        for path in ("/", "/static/studio.js", "/api/panel.exported"):
            assert studio.http.get(path).headers["www-authenticate"].startswith("Basic")
        assert studio.http.get("/", auth=(token, "another")).status_code == 401
        named = {"Host": "desk.example:3030"}
        assert studio.http.get("/", auth=("anyone", token), headers=named).status_code == 200
        assert studio.http.post("/api/shell.about", auth=("", token)).status_code == 403
