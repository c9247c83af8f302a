import pytest

from bot.findings import State
from bot.telegram.checks import check_telegram
from bot.telegram.stores import FileIdStore


@pytest.fixture
def check(configured):
    return lambda **settings: {
        found.topic: found for found in check_telegram(*configured(**settings))
    }


def test_a_good_set_up_is_only_read(server, configured, check, owner):
    channel = server.channel(-1_000_000_000_777, [owner])
    FileIdStore(configured()[1].app.library.database, server.bot_id).set_channel(channel.id)
    assert {finding.state for finding in check().values()} == {State.OK}
    assert all(call.method.startswith(("get", "download")) for call in server.calls)
    assert not server.calls_to("getUpdates")
    channel.bot_status = "kicked"
    assert check()["storage"].state is State.PROBLEM


def test_each_botfather_setting_comes_with_its_command(server, check, owner):
    server.supports_inline_queries, server.can_read_all_group_messages = False, True
    findings = check()
    assert "/setinline" in findings["inline"].text and "/setprivacy" in findings["groups"].text
    assert "/storage" in findings["storage"].text


def test_an_owner_who_is_missing_or_has_never_started_the_bot(check):
    assert "no owner" in check(owners=())["storage"].text
    assert check(owners=(404,))["storage"].state is State.PROBLEM


def test_the_webhook(server, check, owner):
    hook = f"{server.url}/hook"
    assert "not registered" in check(telegram_webhook_url=hook)["webhook"].text
    # Stops the server's own deliveries.
    server.on_update = lambda: None
    server.webhook = {"url": hook, "last_error_message": "Connection refused"}
    assert "removes it" in check()["webhook"].text
    assert check(telegram_webhook_url=hook)["webhook"].state is State.OK
    owner.say("waiting")
    assert "Connection refused" in check(telegram_webhook_url=hook)["webhook"].text


def test_a_bad_token_a_bad_proxy_and_no_network(server, check):
    for settings in (
        {"telegram_bot_token": "123:wrong-secret"},
        {"telegram_bot_token": "secret"},
        {"telegram_proxy": "http://ann:secret@127.0.0.1:port"},
    ):
        (finding,) = check(**settings).values()
        assert finding.state is State.PROBLEM and "secret" not in finding.text
    server.go_down()
    assert "TELEGRAM_PROXY" in check()["telegram"].text


def test_a_self_hosted_server_must_hand_over_files(server, check, owner, tmp_path):
    server.self_hosted = True
    finding = check()["server"]
    assert finding.state is State.PROBLEM and "--local" in finding.text and "logOut" in finding.text
    server.local_folder = tmp_path
    assert check()["server"].state is State.OK


def test_a_server_too_old_to_read_is_a_finding(server, check, owner):
    server.outdated = True
    assert "Update the Bot API server" in check()["telegram"].text
