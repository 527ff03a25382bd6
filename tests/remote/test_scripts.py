import pytest

from provision.remote.scripts import only_tests_files, script_bytes


@pytest.mark.parametrize(
    "script",
    [
        "test -x /opt/sdk-1.2/bin/tool",
        "test ! -e /etc/nologin\n",
        "[ -d /srv/a ] && [ -O /srv/a ]",
        "! [[ -s '/opt/a b; exit'/c ]] || test -L /opt/c",
    ],
)
def test_file_tests_need_no_subshell(script):
    assert only_tests_files(script)


@pytest.mark.parametrize(
    "script",
    [
        "test -e /a; exit",
        "test -e /a || exit 1",
        "test -e /a\ncd /",
        "test -e /a &",
        "test -e /a >/b",
        "test -e /a && x=1",
        "test -e $HOME",
        "test -e ${x:?}",
        'test -e "${x:=1}"',
        "test -e `exit`",
        "test -e /a*",
        "test -e ~/a",
        "test -v 'a[x=1]'",
        "[[ 'x=1' -eq 1 ]]",
        "test -e '/a",
        "test -e '/a'; exit; 'b'",
        "",
    ],
)
def test_anything_else_gets_one(script):
    assert not only_tests_files(script)


def test_a_nul_is_refused_since_bash_would_drop_it_from_the_count():
    with pytest.raises(ValueError, match="NUL"):
        script_bytes("echo a\0b")
