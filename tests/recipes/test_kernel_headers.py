import pytest

from tests.rig.system import DEAD_EPEL, YUM_3

# Any read of rpm's database touches its shared memory.
FILES = "find / -xdev -type f -newer /mark ! -path '/var/log/*' ! -name 'rpmdb.sqlite-shm'; ls -A /dev/shm"


def inventory(lab):
    return lab.inventory(lab.write("site.yml", "steps: [{id: headers, use: kernel-headers}]"))


@pytest.mark.parametrize("system", ["deb", "rpm"])
def test_looking_for_the_headers_leaves_no_file(lab, system):
    host = lab.host(system=system)
    host.run("touch /mark")
    planned = lab.provision("plan", inventory(lab), "--json")
    assert planned.statuses()["site/headers.obtainable"] == "ok", planned
    assert host.run(FILES).stdout == ""


def test_a_dead_mirror_list_does_not_hide_the_sites_own_repository_from_yum(lab):
    host = lab.host(system="rpm", setup=YUM_3 + DEAD_EPEL)
    outcome = lab.provision("apply", inventory(lab))
    assert outcome.code == 0, outcome
    host.run("test -e /lib/modules/$(uname -r)/build/Makefile")


def test_the_package_that_brings_new_kernels_is_held_until_remove(lab, host):
    host.run("""
        set -e
        mkdir -p /root/meta/DEBIAN && cd /root
        printf 'Package: linux-image-amd64\\nVersion: 1\\nArchitecture: all\\n' >meta/DEBIAN/control
        printf 'Maintainer: x\\nDescription: x\\n' >>meta/DEBIAN/control
        dpkg-deb --build meta && dpkg -i meta.deb
    """)
    assert lab.provision("apply", inventory(lab)).code == 0
    assert host.run("apt-mark showhold").stdout == "linux-image-amd64\n"
    assert lab.provision("remove", inventory(lab), "--yes").code == 0
    assert host.run("apt-mark showhold").stdout == ""
