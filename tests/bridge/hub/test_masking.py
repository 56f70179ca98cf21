import pytest
from hypothesis import given
from hypothesis import strategies as st

from phonedock_bridge.hub.masking import describe


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("PGPASSWORD=hunter2 psql shop", "PGPASSWORD=•••• psql shop"),
        ("export API_KEY='abc123'; deploy", "export API_KEY='••••'; deploy"),
        ("mysqldump -u root -phunter2 shop > x.sql", "mysqldump -u root -p•••• shop > x.sql"),
        ("psql postgres://app:hunter2@db/shop", "psql postgres://app:••••@db/shop"),
        ('curl -H "Authorization: Bearer abc.def" x', 'curl -H "Authorization: Bearer ••••" x'),
        ("CREATE USER a IDENTIFIED BY 'hunter2';", "CREATE USER a IDENTIFIED BY '••••';"),
        ("ALTER ROLE a PASSWORD 'hunter2'", "ALTER ROLE a PASSWORD '••••'"),
        ("tool --password hunter2 --force", "tool --password •••• --force"),
        ("mkdir -p /srv/app && ls", "mkdir -p /srv/app && ls"),
        ("password=x;rm -rf /", "password=••••;rm -rf /"),
        ("token=$(rm -rf /)", "token=$(rm -rf /)"),
        ("token= reboot", "token= reboot"),
        ("echo safe\rreboot \u202etxt", "echo safe\\rreboot \\u202etxt"),
    ],
)
def test_secrets_are_masked_but_code_never_is(command, shown):
    assert describe({"command": command}) == shown


def test_the_command_comes_first_and_secret_arguments_are_masked_at_any_depth():
    arguments = {"cwd": "/srv", "command": "ls", "private_key": "x", "hosts": [{"password": "y", "port": 22}]}
    assert (
        describe(arguments) == 'ls\ncwd: /srv\nprivate_key: ••••\nhosts: [{"password": "••••", "port": 22}]'
    )


def test_text_that_is_too_long_to_show_says_so_at_the_top():
    assert describe({"command": "x" * 20_005}).startswith("[… +5]\n")


@given(
    st.lists(
        st.sampled_from([*";&|`$()<>' \"\n=", "password", "token", "Bearer ", "mysql -p", "://a:", "@", "rm"])
    )
)
def test_every_character_that_a_shell_acts_on_is_shown(pieces):
    command = "".join(pieces)
    shown = describe({"command": command})
    assert [c for c in shown if c in ";&|`$()<>\n"] == [c for c in command if c in ";&|`$()<>\n"]
