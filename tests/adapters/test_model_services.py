import json

import pytest

from tests.support.pages import article, completion, p
from tests.support.running import DEEPSEEK, refused
from tests.support.stand_in import reply
from wechat_article_reader import open_reader

KEY = "sk-never-shown"
OPTIONAL = {"response_format", "max_tokens", "temperature", "thinking"}
CHINESE = "面团在温暖的地方慢慢发酵，等到体积变成原来的两倍再整形。" * 360  # 10,080 characters
ENGLISH = "Let the dough rise in a warm place until it has doubled. " * 500  # 6,000 words
REPLY = '{"summary": "说到了</think>这个标签。", "key_points": []}'


@pytest.fixture
def summarize(environment, configure):
    configure(DEEPSEEK__API_KEY=KEY)
    with open_reader() as reader:
        yield lambda text="面团要发酵两次。", **options: reader.summarize(
            reader.import_page(article(p(text))).article_id, **options
        )


def error(body, status=400):
    return reply(body if isinstance(body, bytes) else json.dumps(body).encode(), status)


def left_out(wechat):
    return [OPTIONAL - json.loads(request.body).keys() for request in wechat.requests]


@pytest.mark.parametrize(
    ("answer", "field"),
    [
        (error({"error": {"message": "invalid temperature: only 1 is allowed for this model"}}), "temperature"),
        (error({"error": {"message": "Unsupported parameter.", "param": "max_tokens"}}), "max_tokens"),
        (error({"error": "'response_format.type' must be 'json_schema' or 'text'"}), "response_format"),
        (error(b"json_object is not supported"), "response_format"),
        (error([{"error": {"message": 'Unknown name "thinking": Cannot find field.'}}]), "thinking"),
        (error({"detail": [{"loc": ["body", "thinking"], "msg": "Extra inputs are not permitted"}]}, 422), "thinking"),
    ],
)
def test_a_rejected_optional_field_is_left_out_from_then_on(wechat, summarize, answer, field):
    wechat.serve(DEEPSEEK, answer, completion())
    assert summarize().summary == summarize(max_length=99).summary == "一句话的摘要。"
    assert left_out(wechat) == [set(), {field}, {field}]


def test_fields_may_be_rejected_one_by_one_but_not_for_ever(wechat, summarize):
    wechat.serve(DEEPSEEK, *(error({"error": f"bad {field}"}) for field in sorted(OPTIONAL)))
    with refused("summary_failed", "bad thinking"):
        summarize()
    wechat.serve(DEEPSEEK, completion())
    summarize()
    assert [len(fields) for fields in left_out(wechat)] == [0, 1, 2, 3, 4, 0]


@pytest.mark.parametrize("status", [200, 400])
@pytest.mark.parametrize(
    "body",
    [
        {"error": {"message": "模型 {x} 不存在", "type": "invalid_request_error"}},
        {"error": "模型 {x} 不存在"},
        {"code": 20012, "message": f"模型 {{x}} 不存在 {KEY}", "data": None},
        {"detail": [{"msg": "模型 {x} 不存在"}]},
        {"base_resp": {"status_code": 2013, "status_msg": "模型 {x} 不存在"}},
        [{"error": {"message": "模型 {x}\n不存在\x1b"}}],
        "模型 {x} 不存在",
        "模型 {x} 不存在".encode(),
        "<html><head><title>模型 {x} 不存在</title></head><body>…</body></html>".encode(),
    ],
)
def test_the_services_own_reason_is_given_in_any_shape(wechat, summarize, body, status):
    wechat.serve(DEEPSEEK, error(body, status))
    with refused("summary_failed", "模型 {x} 不存在") as caught:
        summarize()
    assert not [word for word in ("filter", KEY, "\x1b", "<") if word in caught.value.message]


@pytest.mark.parametrize(
    ("answer", "words", "retryable"),
    [
        (error({"error": {"message": "Content Exists Risk"}}), "content filter", False),
        (error({"error": {"message": "Your key ****hown is invalid"}}, 401), "does not accept the key", False),
        (error({"error": {"message": "Check your plan.", "code": "insufficient_quota"}}, 429), "no balance", False),
        (error(b"[" * 600 + b"]" * 600), "refused the request", False),
        (reply(status=500, headers={"Retry-After": 999}), "has a fault", True),
    ],
)
def test_a_refusal_gives_its_true_cause(wechat, summarize, answer, words, retryable):
    wechat.serve(DEEPSEEK, answer)
    with refused("summary_failed", words) as caught:
        summarize()
    assert (caught.value.retryable, len(wechat.requests), "hown" in caught.value.message) == (retryable, 1, False)


@pytest.mark.parametrize(
    "content",
    [
        REPLY,
        f'<think>写成 {{"summary": 1}} 吧</think>\n\n{REPLY}',
        f"\n<think>\n</think>\n```json\n{REPLY}\n```",
        f"想想。</think>{REPLY}",
    ],
)
def test_a_leading_thought_is_passed_over(wechat, summarize, content):
    wechat.serve(DEEPSEEK, completion(content=content))
    assert summarize().summary == summarize().summary == "说到了</think>这个标签。"


def counted(tokens):
    return json.dumps({**json.loads(completion()), "usage": {"prompt_tokens": tokens}}).encode()


@pytest.mark.parametrize(
    ("text", "cut", "whole"),
    [(CHINESE, [2_048, 2_500, 4_000, 4_095, 4_096], [0, 5_000, 8_192, 15_000]), (ENGLISH, [2_500, 4_096], [6_600])],
    ids=["Chinese", "English"],
)
def test_a_prompt_that_the_server_cut_fails_by_name(wechat, summarize, text, cut, whole):
    wechat.serve(DEEPSEEK, *map(counted, cut + whole))
    for tokens in cut:
        with refused("summary_failed", f"prompt was cut: the model read only {tokens:,} tokens"):
            summarize(text)
    for length, _ in enumerate(whole, 100):
        assert not summarize(text, max_length=length).cached
