"""The operating systems that a host can have: each one's layers, kernels and package repository."""

import functools
import shlex
from dataclasses import dataclass
from pathlib import Path

from tests.rig import catalogue, image
from tests.rig.cache import cached
from tests.rig.packages import Package, build_packages

HERE = Path(__file__).parent
_INDEX = {"deb": "apt-ftparchive packages . >Packages && apt-ftparchive release . >/tmp/R && mv /tmp/R Release"}
_INDEX["rpm"] = "createrepo_c --quiet ."

# As a host's `setup`: CentOS 7 as its installer leaves it, with dead mirrors and no Docker CE in reach.
STOCK_CENTOS = """
rm /etc/yum.repos.d/site.repo
install -D -m 644 /.rig/repositories/key /etc/pki/rpm-gpg/RPM-GPG-KEY-CentOS-7
for name in os updates extras; do
    printf '%s\\n' "[${name/os/base}]" "name=CentOS-7 - $name" \\
        'mirrorlist=http://mirrorlist.centos.org/?release=$releasever&arch=$basearch&repo='$name \\
        '#baseurl=http://mirror.centos.org/centos/$releasever/'$name'/$basearch/' \\
        gpgcheck=1 gpgkey=file:///etc/pki/rpm-gpg/RPM-GPG-KEY-CentOS-7 ''
done >/etc/yum.repos.d/CentOS-Base.repo
"""
# As a host's `setup`: no dnf on the PATH, and in front of it the refusals in which yum 3 differs.
YUM_3 = """
mv "$(readlink -f /usr/bin/dnf)" /usr/libexec/dnf
rm -f /usr/bin/dnf /usr/bin/yum
ln -s /.rig/bin/yum3 /usr/bin/yum
"""
# As a host's `setup`: a repository whose list of mirrors is on the internet.
DEAD_EPEL = """
printf '%s\\n' '[epel]' name=EPEL metalink=https://mirrors.invalid/metalink >/etc/yum.repos.d/epel.repo
"""
# The inventory's `mirrors` that lead such a host to signed stand-ins.
CENTOS_MIRRORS = {"centos_vault": "file:///.rig/repositories/vault", "docker_ce": "file:///.rig/repositories/docker"}


@dataclass(frozen=True)
class System:
    name: str
    kind: str
    kernel: str
    newer_kernel: str

    @functools.cached_property
    def layers(self) -> list[Path]:
        installed = catalogue.centos_installed() if self.kind == "rpm" else [catalogue.deb_kernel(self.kernel)]
        packages = built(f"{self.name}-installed", self.kind, installed)
        layers = image.layer("common", HERE / "systems/common.sh", [image.base()], {})
        layers = image.layer(self.name, HERE / f"systems/{self.kind}.sh", layers, {"packages": packages})
        if self.name != self.kind:
            layers = image.layer(f"{self.name}-name", HERE / f"systems/{self.name}.sh", layers, {})
        return layers

    @functools.cached_property
    def repositories(self) -> Path:
        """A folder with two repositories: `full`, and `no-headers`, which lacks the running kernel's."""
        if self.kind == "rpm":
            packages = catalogue.rpm_repository()
        else:
            packages = catalogue.deb_repository((self.kernel, self.newer_kernel), extra_modules=self.name == "ubuntu")
        pool = built(f"{self.name}-pool", self.kind, packages)
        script = f"""
            for name in full no-headers; do
                cp -r /mnt/pool /mnt/out/$name && cd /mnt/out/$name
                [ $name = full ] || rm -- *{shlex.quote(self.kernel)}*
                {_INDEX[self.kind]}
            done
        """
        if self.kind == "rpm":
            script += (HERE / "systems/centos-mirrors.sh").read_text()

        def index(folder: Path) -> None:
            image.run_inside(script, [image.base()], {"pool": pool, "out": folder})

        return cached(f"{self.name}-repositories", [pool.name, script], index)


def built(name: str, kind: str, packages: list[Package]) -> Path:
    """A folder with these packages in it."""
    return cached(name, [kind, repr(packages), HERE / "packages.py"], functools.partial(build_packages, kind, packages))


def repository(name: str, kind: str, packages: list[Package]) -> Path:
    """A repository of just these packages."""
    pool = built(f"{name}-pool", kind, packages)

    def index(folder: Path) -> None:
        script = f"cp /mnt/pool/* /mnt/out && cd /mnt/out && {_INDEX[kind]}"
        image.run_inside(script, [image.base()], {"pool": pool, "out": folder})

    return cached(name, [pool.name, _INDEX[kind]], index)


SYSTEMS = {
    system.name: system
    for system in (
        System("deb", "deb", "6.1.0-18-amd64", "6.1.0-21-amd64"),
        System("ubuntu", "deb", "5.15.0-25-generic", "5.15.0-119-generic"),
        System("rpm", "rpm", f"{catalogue.CENTOS_KERNEL}.x86_64", f"{catalogue.NEWER_CENTOS_KERNEL}.x86_64"),
    )
}
