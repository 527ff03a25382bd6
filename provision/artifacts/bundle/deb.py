"""Reading an apt repository's index, and writing one for a part of it."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from provision.artifacts.bundle.closure import Need, Package
from provision.artifacts.bundle.indexes import UNREADABLE, open_index
from provision.artifacts.bundle.reach import Reach, has_hash
from provision.artifacts.content import Unusable

ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64", "ppc64le": "ppc64el", "loongarch64": "loong64"}
_FIELD = re.compile(r"^([\w-]+): *(.*(?:\n[ \t].*)*)", re.M)
_TERM = re.compile(r"\s*([^\s(:]+)(?::\w+)?\s*(?:\(\s*([<=>]+)\s*([^\s)]+)\s*\))?")


def read(reach: Reach, base: str, suite: str, components: Sequence[str], arch: str, scratch: Path) -> list[Package]:
    """A `suite` that ends in `/` is a flat repository. Without `components`, all are read."""
    copy, arch = scratch / "index", ARCHITECTURES.get(arch, arch)
    is_flat = suite.endswith("/")
    folder = f"{base}/{suite.strip('./')}".rstrip("/") if is_flat else f"{base}/dists/{suite}"
    hashes = _release(reach, folder, copy)
    if is_flat:
        indexes = ["Packages"]
    else:
        listed = (found for name in hashes if (found := re.match(rf"([^/]+)/binary-{arch}/Packages", name)))
        indexes = list(dict.fromkeys(found[0] for found in listed if not components or found[1] in components))
    if not indexes:
        raise Unusable(f"it has no packages for {suite} on {arch}")
    packages = []
    for index in indexes:
        for stanza in _index(reach, folder, index, hashes, copy).split("\n\n"):
            fields = fields_of(stanza)
            if fields.get("Architecture") in (arch, "all") and {"Package", "Version", "Filename"} <= fields.keys():
                packages.append(_package(fields, stanza.strip("\n"), reach, base))
    return packages


def write(packages: Mapping[str, Package]) -> dict[str, bytes]:
    """The index for these packages, each under its file name."""
    stanzas = []
    for file, package in packages.items():
        kept = (line for line in package.entry.split("\n") if not line.startswith(("Filename:", "Phased-Update")))
        stanzas.append("\n".join([*kept, f"Filename: ./{file}", ""]))
    return {"Packages": "\n".join(stanzas).encode()}


def fields_of(stanza: str) -> dict[str, str]:
    return dict(_FIELD.findall(stanza))


def provides_of(fields: Mapping[str, str]) -> tuple[tuple[str, str], ...]:
    others = ((each.name, each.version) for each in _needs(fields.get("Provides", ""), ","))
    return (fields["Package"], fields["Version"]), *others


def needs_of(fields: Mapping[str, str]) -> tuple[tuple[Need, ...], ...]:
    groups = f"{fields.get('Pre-Depends', '')},{fields.get('Depends', '')}".split(",")
    return tuple(filter(None, (_needs(group, "|") for group in groups)))


def _release(reach: Reach, folder: str, copy: Path) -> dict[str, str]:
    for name in ("Release", "InRelease"):
        try:
            reach.get(f"{folder}/{name}", copy)
        except Unusable:
            continue
        listing = re.findall(r"^ ([0-9a-f]{64}) +[0-9]+ +(\S+)", copy.read_text(errors="replace"), re.M)
        return {file: sha256 for sha256, file in listing}
    return {}


def _index(reach: Reach, folder: str, index: str, hashes: Mapping[str, str], copy: Path) -> str:
    names = [f"{index}.xz", f"{index}.gz", index]
    cause = Unusable("it has no index")
    for name in [name for name in names if name in hashes] or names:
        try:
            reach.get(f"{folder}/{name}", copy)
        except Unusable as error:
            cause = error
            continue
        if name in hashes and not has_hash(copy, "sha256", hashes[name]):
            raise Unusable("its index has the wrong hash")
        try:
            with open_index(copy, name) as text:
                return text.read().decode(errors="replace")
        except UNREADABLE:
            raise Unusable("its index cannot be read") from None
    raise cause


def _package(fields: Mapping[str, str], stanza: str, reach: Reach, base: str) -> Package:
    name, version = fields["Package"], fields["Version"]
    return Package(
        name=name,
        version=version,
        source=f"{fields.get('Source', name).partition(' ')[0]} {version}",
        provides=provides_of(fields),
        needs=needs_of(fields),
        reach=reach,
        address=f"{base}/{fields['Filename'].removeprefix('./')}",
        checksum=("sha256", fields.get("SHA256", "")),
        entry=stanza,
    )


def _needs(text: str, separator: str) -> tuple[Need, ...]:
    return tuple(Need(*found.groups("")) for part in text.split(separator) if (found := _TERM.match(part)))
