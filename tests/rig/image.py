"""The Debian file system under every practice host, and the layers that scripts add to it."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from tests.rig.cache import cached, call

SUITE = "bookworm"
PACKAGES = (
    "openssh-server,sudo,mount,procps,iproute2,curl,ca-certificates,xz-utils,bzip2,unzip,locales,tcsh,pciutils,"
    "python3,python3-venv,libgomp1,dnf,dnf-plugins-core,rpm,createrepo-c,apt-utils,docker.io,docker-registry,"
    "gpg,gpg-agent"
)
# What this machine needs: command, and the Debian package that has it.
TOOLS = {"mmdebstrap": "mmdebstrap", "unshare": "util-linux", "nsenter": "util-linux", "ssh-keygen": "openssh-client"}

_ENTER = """
set -eu
root=$1 options=$2
shift 2
mount -t overlay overlay -o "$options" "$root"
mount -t proc proc "$root/proc"
mount -t tmpfs tmpfs "$root/mnt"
mount -t tmpfs tmpfs "$root/tmp"
while [ $# -gt 0 ]; do
    mkdir "$root/mnt/$1"
    mount --bind "$2" "$root/mnt/$1"
    shift 2
done
exec chroot "$root" env -i PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive HOME=/root \
    bash -c 'cat >/tmp/script && bash -euo pipefail /tmp/script </dev/null'
"""


def why_unavailable() -> str | None:
    """Why practice hosts cannot run on this machine, or None if they can."""
    if os.geteuid() != 0:
        return "practice hosts need root"
    missing = sorted({package for tool, package in TOOLS.items() if not shutil.which(tool)})
    if missing:
        return f"practice hosts need these packages, which `./dev test` installs with apt: {' '.join(missing)}"
    trial = subprocess.run(["unshare", "--mount", "--pid", "--net", "--fork", "true"], capture_output=True, text=True)
    if trial.returncode:
        return f"practice hosts need namespaces: {trial.stderr.strip()}"
    return None


def base() -> Path:
    """Debian with every real program that any host needs. A system's layer takes away what it should not have."""
    return cached("base", [SUITE, PACKAGES], lambda folder: bootstrap(folder, PACKAGES))


def bootstrap(folder: Path, packages: str) -> None:
    # Use the machine's own mirror and proxy where it runs the same Debian; otherwise mmdebstrap's default.
    sources = Path("/etc/apt/sources.list.d/debian.sources")
    mirror = [sources] if sources.exists() and SUITE in sources.read_text() else []
    proxies = call("apt-config", "dump", "Acquire::http::Proxy", "Acquire::https::Proxy").splitlines()
    options = [f"--aptopt={line}" for line in proxies]
    # Its mounts stay in a namespace, so a build that is killed leaves none behind.
    private = ["unshare", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]
    unsafe_io = "--dpkgopt=force-unsafe-io"
    call(
        *private,
        "mmdebstrap",
        "--variant=apt",
        f"--include={packages}",
        unsafe_io,
        *options,
        SUITE,
        folder,
        *mirror,
    )


def run_inside(script: str, layers: Sequence[Path], mounts: Mapping[str, Path], keep: Path | None = None) -> str:
    """Run bash on `layers` (topmost first) with no network. Each mount is at /mnt/NAME; changes go to `keep`."""
    with tempfile.TemporaryDirectory(dir=layers[-1].parent, prefix="scratch-") as scratch:
        root, work, upper = (Path(scratch, name) for name in ("root", "work", "upper"))
        for folder in (root, work, upper):
            folder.mkdir(mode=0o755)
        # Without `volatile`, unmounting would flush the whole disk under the cache.
        options = f"lowerdir={':'.join(map(str, layers))},upperdir={keep or upper},workdir={work},volatile"
        pairs = [word for name, folder in mounts.items() for word in (name, folder)]
        namespaces = ["unshare", "--mount", "--pid", "--net", "--uts", "--fork", "--kill-child"]
        return call(*namespaces, "sh", "-c", _ENTER, "enter", root, options, *pairs, stdin=script)


def layer(name: str, script: Path, below: Sequence[Path], mounts: Mapping[str, Path]) -> list[Path]:
    """`below` with one more layer on top: the changes that `script` makes."""

    def build(folder: Path) -> None:
        run_inside(script.read_text(), below, mounts, keep=folder)

    return [cached(name, [script, *(part.name for part in below), *mounts.values()], build), *below]
