"""`--model`, against an HTTP server that gives scripted replies."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

pytest.importorskip("openai")

TREES = "# Trees\n\nA *tree* is a connected graph without cycles.\n"
LEAVES = "\n# Leaf\n\nA *leaf* is a vertex of degree one.\n"
TREE_QUESTION = "Define a **tree**."
NO_REPLY = object()


def make_card(question="Why is a tree sparse?", answer="It has no cycle.", draft=1, kind="why"):
    return {"draft": draft, "kind": kind, "question": question, "answer": answer}


def make_completion(content):
    return json.dumps({"choices": [{"message": {"role": "assistant", "content": content}}]})


def make_reply(*cards):
    return make_completion(json.dumps({"cards": cards}))


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append(
            json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        )
        self.server.last_target = self.path
        reply = self.server.replies.pop(0)
        if reply is NO_REPLY:
            self.rfile.read(1)  # returns when the client closes the connection
            return
        status, body = (reply, "{}") if isinstance(reply, int) else (200, reply)
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Location", "/moved")
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.replies = [], []
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.delenv("OPENAI_API_KEY", raising=False)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def generate(project, server):
    def run_with_replies(*replies, notes=TREES, options=()):
        server.replies[:] = replies
        result = project.run("generate", project.write(notes, "a.md"), "--model", "m", *options)
        assert server.replies == []
        return result

    return run_with_replies


@pytest.fixture
def read_questions(read_cards):
    return lambda: [card["question"] for card in read_cards()]


def test_nothing_is_sent_without_the_option(project, server):
    assert project.run("generate", project.write(TREES, "a.md")).exit_code == 0
    assert server.requests == []


def test_model_rewords_and_adds_drafts(generate, server, read_cards):
    reworded = make_card("Which graphs are trees?", "Connected acyclic ones.", kind="reworded")
    assert generate(make_reply(reworded, make_card())).exit_code == 0
    assert [(it["question"], it["draft"], it["source"]) for it in read_cards()] == [
        ("Which graphs are trees?", True, "../a.md:3"),
        ("Why is a tree sparse?", True, "../a.md:3"),
    ]
    assert "without cycles" in server.requests[0]["messages"][1]["content"]


def test_wrong_card_goes_back_once_with_the_diagnostic(generate, server, read_cards):
    generate(make_reply(make_card(answer="$5-1=3$")), make_reply(make_card(answer="$5-1=4$")))
    assert "is 4, not 3" in server.requests[1]["messages"][-1]["content"]
    assert read_cards()[1]["answer"] == "$5-1=4$"


@pytest.mark.parametrize("kind", ["why", "reworded"])
def test_card_that_is_still_wrong_is_dropped(generate, read_questions, kind):
    reply = make_reply(make_card(answer="$5-1=3$", kind=kind))
    assert "a.md:3: dropped: the model's card" in generate(reply, reply).output
    assert read_questions() == [TREE_QUESTION]


@pytest.mark.parametrize(
    "answer",
    [
        "![](../../secret.png)",
        "[sound:a.mp3]",
        "[more](https://example.org)",
        "<mailto:a@example.org>",
        "{{c1::gap}}",
        r"$\href{x}{y}$",
        r"$\val{9^{9^9}}$",
        "$\frac{1}{2}$",
        "x" * 2_000,
        " ",
    ],
    ids=range(10),
)
def test_card_with_more_than_text_and_math_is_dropped(generate, read_questions, answer):
    reply = make_reply(make_card(answer=answer))
    assert "dropped" in generate(reply, reply).output
    assert read_questions() == [TREE_QUESTION]


def test_reply_stays_text_in_the_card_file(generate, read_cards):
    answer = "No.\ndraft: false\n  - question: x\n---\ncards: []"
    generate(make_reply(make_card("Why\x1b[31m not?", answer)))
    [_, card] = read_cards()
    assert (card["question"], card["answer"].strip(), card["draft"]) == ("Why not?", answer, True)


def test_repeated_and_surplus_cards_are_ignored(generate, read_questions):
    general = [make_card(f"Why {number}?", draft=99) for number in range(5)]
    generate(make_reply(make_card("Define a tree."), *general))
    assert read_questions() == [TREE_QUESTION, "Why 0?", "Why 1?"]


@pytest.mark.parametrize(
    "reply",
    [
        "<html>",
        '{"choices": []}',
        make_completion(None),
        make_completion('{"cards": [{"draft": 1, "kind": "why", "question": "Cut'),
        make_completion("[" * 100_000),
        make_reply(make_card() | {"verify": "1 = 1"}),
        400,
    ],
    ids=range(7),
)
def test_unusable_reply_is_requested_again_then_reported(generate, read_questions, reply):
    result = generate(reply, reply, make_reply(make_card()), notes=TREES + LEAVES)
    assert "a.md:3: skipped: the model's reply for this section is unusable" in result.output
    assert read_questions() == [TREE_QUESTION, "Define a **leaf**.", "Why is a tree sparse?"]


@pytest.mark.parametrize("failure", [429, 503, NO_REPLY], ids=["429", "503", "timeout"])
def test_transient_failure_is_retried(generate, read_questions, failure):
    assert generate(failure, make_reply(make_card()), options=["--timeout", "1"]).exit_code == 0
    assert len(read_questions()) == 2


@pytest.mark.parametrize("failures", [[429] * 4, [401], [307]])
def test_run_resumes_after_a_failure(generate, server, read_questions, failures):
    result = generate(make_reply(make_card()), *failures, notes=TREES + LEAVES)
    assert result.exit_code == 2
    assert "stopped at section 2 of 2" in result.stderr
    assert len(read_questions()) == 2
    assert generate(make_reply(), notes=TREES + LEAVES).exit_code == 0
    assert "Leaf" in server.requests[-1]["messages"][1]["content"]
    assert read_questions()[2:] == ["Define a **leaf**."]


def test_rejected_card_does_not_return_in_other_words(project, generate, read_questions):
    generate(make_reply(make_card()))
    project.run("review", input="s\nr\n")
    generate(make_reply(make_card("Why few edges?")), notes=TREES + "\nThey are useful.\n")
    assert read_questions() == [TREE_QUESTION]


def test_request_to_a_local_server_bypasses_the_proxy(generate, server, monkeypatch):
    """The server is its own proxy here, and a proxied request has an absolute target."""
    for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
        monkeypatch.setenv(name, f"http://127.0.0.1:{server.server_port}")
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.setenv(name, "")
    generate(make_reply())
    assert server.last_target == "/v1/chat/completions"


@pytest.mark.parametrize("url", ["127.0.0.1:8080", "http://127.0.0.1:x", "http://[", ""])
def test_malformed_base_url_is_refused(generate, monkeypatch, url):
    monkeypatch.setenv("OPENAI_BASE_URL", url)
    result = generate()
    assert (result.exit_code, "OPENAI_BASE_URL" in result.stderr) == (2, True)
