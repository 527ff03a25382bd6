# yaml-language-server: $schema=../../schemas/recipe.json
description: The running kernel's headers, and that kernel held in place

vars:
  hold_kernel:
    default: true
    choices: [true, false]
    description: Keep system updates from installing a kernel that has no driver
  vault: https://vault.centos.org
  tree: "{{ vault }}"
  point_release: ""
  old_repositories: []

cases:
  - when: {host.mirrors.centos_vault: "?*"}
    set: {vault: "{{ host.mirrors.centos_vault }}"}
  - unless: {facts.arch: x86_64}
    set: {tree: "{{ vault }}/altarch"}
  # Each point release has its own kernel build, whose headers are in no later one.
  - {when: {facts.os: centos, facts.kernel: 3.10.0-957.*}, set: {point_release: 7.6.1810}}
  - {when: {facts.os: centos, facts.kernel: 3.10.0-1062.*}, set: {point_release: 7.7.1908}}
  - {when: {facts.os: centos, facts.kernel: 3.10.0-1127.*}, set: {point_release: 7.8.2003}}
  - {when: {facts.os: centos, facts.os_major: "7", facts.kernel: [3.10.0-1160.*, 4.18.0-*]}, set: {point_release: 7.9.2009}}
  - when: {point_release: "?*"}
    set:
      old_repositories:
        - {name: vault-os, url: "{{ tree }}/{{ point_release }}/os/{{ facts.arch }}"}
        - {name: vault-updates, url: "{{ tree }}/{{ point_release }}/updates/{{ facts.arch }}"}

preflight:
  - id: obtainable
    # The repositories' indexes go to a folder in memory, so that the host stays as it is.
    check: |
      kernel=$(uname -r)
      [ -e "/lib/modules/$kernel/build/Makefile" ] && exit 0
      # A bundle that lacks them is refused before anything changes.
      [ -z "$PROVISION_BUNDLE" ] || exit 0
      [ -z {{ host.proxy }} ] || export http_proxy={{ host.proxy }} https_proxy={{ host.proxy }} no_proxy={{ host.no_proxy }}
      mirror={{ host.mirrors.os }} tree={{ tree }} release={{ point_release }} manager={{ facts.manager }}
      scratch=$(mktemp -d -p /dev/shm 2>/dev/null || mktemp -d) || exit
      trap 'rm -rf "$scratch"' EXIT
      if [ "$manager" = apt ]; then
        package=linux-headers-$kernel
        mkdir -p "$scratch/lists/partial" "$scratch/sources"
        cp /etc/apt/sources.list /etc/apt/sources.list.d/* "$scratch/sources" 2>/dev/null
        site=$(printf %s {{ host.mirrors.apt }} | sed 's|/$||; s/[&#\\]/\\&/g')
        official='https?://[a-z0-9.-]+\.(ubuntu\.com|debian\.org)/((ubuntu|debian)(-ports|-security)?)\b'
        [ -z "$site" ] || sed -i -E "s#$official#$site/\\2#g" "$scratch/sources"/*
        suite=$(. /etc/os-release && echo "${UBUNTU_CODENAME:-$VERSION_CODENAME}")
        [ -z "$mirror" ] || grep -rqsF -- "$mirror" /etc/apt/sources.list "$scratch/sources" ||
          echo "deb $mirror $suite main" >"$scratch/sources/mirror.list"
        options=(-o "Dir::State::Lists=$scratch/lists" -o "Dir::Cache=$scratch" -o "Dir::Etc::SourceParts=$scratch/sources")
        options+=(-o Dir::Etc::SourceList=/dev/null)
        echo '#clear APT::Update;' >"$scratch/no-hooks"
        apt-get -q -c "$scratch/no-hooks" "${options[@]}" update
        apt-cache "${options[@]}" show "$package" 2>/dev/null | grep -q '^Filename:' && exit 0
      else
        package=kernel-devel-$kernel count=0
        for url in ${mirror:+"$mirror"} ${release:+"$tree/$release/os/\$basearch" "$tree/$release/updates/\$basearch"}; do
          printf '%s\n' "[look-$((++count))]" name=look "baseurl=$url" >>"$scratch/look.repo"
        done
        options=(-q -y --disableexcludes=main '--setopt=*.skip_if_unavailable=1' "--setopt=cachedir=$scratch/cache")
        options+=("--setopt=reposdir=/etc/yum.repos.d,$scratch")
        [ "$manager" = yum ] || options+=("--setopt=logdir=$scratch" "--setopt=persistdir=$scratch")
        # yum gives up on a dead mirror list, whatever it is told about skipping.
        until "$manager" "${options[@]}" list "$package" >"$scratch/said" 2>&1 && exit 0; do
          dead=$(sed -nE 's#^Cannot .*(baseurl for repo|metalink for repository): ([^/ ]*[^/ .]).*#\2#p' "$scratch/said")
          [[ -n $dead && " ${options[*]} " != *" --disablerepo=$dead "* ]] || break
          options+=("--disablerepo=$dead")
        done
        cat "$scratch/said"
      fi
      echo "found: $package is not installed, and no repository in reach has it"
      exit 1
    timeout: 600
    expected: "headers for the running kernel, {{ facts.kernel }}, installed or in a repository"
    hint: >-
      Install that exact package from the system's ISO, or name a mirror that has it (`mirrors.os`, or `mirrors.centos_vault` on
      CentOS 7), or apply with a bundle. Headers of another version do not work, and the kernel is never upgraded to fit them.

steps:
  - id: repos
    when: {facts.os: centos, facts.os_major: "7"}
    check: |
      dead=$(grep -lsE '^(mirrorlist|baseurl) *= *https?://mirror(list)?\.centos\.org' /etc/yum.repos.d/*.repo)
      [ -z "$dead" ] || { echo found: CentOS 7 is past its end of life, and its dead mirrors are named in $dead; exit 1; }
    run: |
      tree={{ tree }}
      tree=$(printf %s "$tree" | sed 's/[&|\\]/\\&/g')
      for file in /etc/yum.repos.d/*.repo; do
        grep -qsE '^(mirrorlist|baseurl) *= *https?://mirror(list)?\.centos\.org' "$file" || continue
        name=${file##*/}
        cp -p "$file" "$PROVISION_KEEP/$name"
        sed -E -e 's|^mirrorlist *= *https?://mirrorlist\.centos\.org|#&|' \
          -e 's|^#? *baseurl *= *https?://mirror\.centos\.org/[a-z]+/[^/]+|baseurl='"$tree"'/7.9.2009|' \
          "$file" >"$PROVISION_KEEP/$name.ours"
        install -m 644 "$PROVISION_KEEP/$name.ours" "$file.new"
        mv -f "$file.new" "$file"
      done
    undo: |
      for ours in "$PROVISION_KEEP"/*.ours; do
        file=/etc/yum.repos.d/$(basename "$ours" .ours)
        if [ -f "$file" ] && [ "$(<"$file")" = "$(<"$ours")" ]; then cp -p "${ours%.ours}" "$file"; fi
      done
    expected: repositories that point at CentOS's vault

  - id: packages
    packages:
      rpm: "kernel-devel-{{ facts.kernel }}"
      deb: "linux-headers-{{ facts.kernel }}"
      repositories: "{{ old_repositories }}"
      unless_present: "/lib/modules/{{ facts.kernel }}/build/Makefile"
    check: |
      echo "found: no /lib/modules/$(uname -r)/build/Makefile"
      [ -e "/lib/modules/$(uname -r)/build/Makefile" ]
    expected: "headers for the running kernel, {{ facts.kernel }}"
    hint: Install that exact version from the system's ISO. Headers of another version do not work.

  - id: hold-rpm
    when: {hold_kernel: true, facts.family: rpm}
    check: |
      echo "found: updates may install another kernel"
      grep -qsE '^exclude(pkgs)? *=(.*[ ,])?kernel\*?([ ,]|$)' /etc/yum.conf /etc/dnf/dnf.conf
    run: |
      file=/etc/yum.conf names='kernel kernel-core kernel-modules*'
      [ {{ facts.manager }} = yum ] || file=/etc/dnf/dnf.conf
      grep -qsE '^exclude(pkgs)? *=(.*[ ,])?kernel\*?([ ,]|$)' "$file" && exit 0
      grep -qs '^\[main\]' "$file" || echo '[main]' >>"$file"
      echo "$file" >"$PROVISION_KEEP/file"
      if sed -n '/^\[main\]/,/^\[/p' "$file" | grep -E '^exclude(pkgs)? *=' >/dev/null; then
        sed -i --follow-symlinks -E "/^\[main\]/,/^\[/ s/^exclude(pkgs)? *=.*/& $names/" "$file"
      else
        sed -i --follow-symlinks "/^\[main\]/a exclude=$names" "$file"
      fi
    undo: |
      [ -f "$PROVISION_KEEP/file" ] || exit 0
      names='kernel kernel-core kernel-modules\*'
      sed -i --follow-symlinks -e "/^exclude=$names\$/d" -e "/^exclude/ s/ $names//" "$(<"$PROVISION_KEEP/file")"
    expected: the kernel's packages excluded from updates
    hint: "To let updates install kernels, set `hold_kernel: false`."

  - id: hold-deb
    when: {hold_kernel: true, facts.family: deb}
    # A new kernel arrives through a package such as linux-image-generic, which has no version in its name.
    use: apt-hold
    with: {packages: [linux-image-*, linux-generic*], except: "^linux-image-(unsigned-)?[0-9]"}
    hint: "To let updates install kernels, set `hold_kernel: false`."
