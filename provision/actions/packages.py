"""The system's packages, through yum, dnf or apt."""

import shlex
from typing import Annotated

from pydantic import Field

from provision.actions.base import Built, BuiltIn, Context
from provision.actions.fields import Listed, Words
from provision.actions.script import Script
from provision.config.validation import Strict, matching
from provision.model.steps import Download

Names = Annotated[list[Annotated[str, matching(r"\w[\w.+:~-]*", "the name of a package")]], Listed]


def package_scripts(family: str) -> tuple[str, ...]:
    return ("parcel.sh", "packages.sh", *["dead-lists.sh"] * (family == "rpm"), f"packages-{family}.sh")


class Repository(Strict):
    name: Annotated[str, matching(r"\w[\w-]*", "a repository's name: use letters, digits and `-`")]
    url: Annotated[str, matching(r"(https?|file|ftp)://\S+", "an http, https, ftp or file address")]
    key: Annotated[str, matching(r"((https?|file|ftp)://\S+)?", "the address of a signing key")] = ""
    component: Annotated[str, matching(r"[\w -]+|/", "a list of apt components, or `/` for a flat repository")] = "main"

    def origin(self, family: str) -> str:
        """As `bundle --packages` takes it."""
        if family == "rpm":
            return self.url
        return f"{self.url} /" if self.component == "/" else f"{self.url} $suite {self.component}"


class Packages(BuiltIn):
    shorthand = "names"

    names: Names = Field(default=[])
    rpm: Names = Field(default=[])
    deb: Names = Field(default=[])
    repositories: Annotated[list[Repository], Listed] = Field(default=[])
    unless_present: Words = Field(default=[])

    def build(self, context: Context) -> Built:
        facts = context.facts
        family = facts.system.family
        names = list(dict.fromkeys([*self.names, *{"rpm": self.rpm, "deb": self.deb}.get(family, [])]))
        if not facts.manager and (self.names or self.rpm or self.deb):
            return _without_manager(facts.system.os_name)
        if not names:
            return Built(check="true", expected="no packages", run="true", shown="true")

        mirror = context.host.mirrors.get("os")
        sources = [*([Repository(name="os-mirror", url=mirror)] if mirror else []), *self.repositories]
        script = Script(
            package_scripts(family),
            {"names": names, "manager": facts.manager, "unless_present": self.unless_present},
        )
        fields = [text for source in sources for text in (source.name, source.url, source.key, source.component)]
        return Built(
            check=script.call("check"),
            expected=f"installed: {', '.join(names)}",
            run=script.call("run", repositories=fields, apt_mirror=context.host.mirrors.get("apt", "")),
            shown=shlex.join(["apt-get" if facts.manager == "apt" else facts.manager, "install", "-y", *names]),
            undo=script.call("undo"),
            downloads=tuple(Download(family, name, tuple(each.origin(family) for each in sources)) for name in names),
        )


def _without_manager(system: str) -> Built:
    refusal = f"echo {shlex.quote(f'found: {system} has none of yum, dnf and apt')}; exit 1"
    return Built(check=refusal, expected="yum, dnf or apt", run=refusal, shown=refusal)
