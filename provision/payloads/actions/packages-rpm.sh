# shellcheck shell=bash disable=SC2154
# yum and dnf.

options=(-y '--setopt=*.skip_if_unavailable=1' --exclude=kernel --exclude=kernel-core)
# yum would wait for its lock without end, and succeed when only some of the names exist.
[[ $manager != yum ]] || options+=(--setopt=exit_on_lock=1 --setopt=skip_missing_names_on_install=False)
# A site that holds its kernel with `exclude=kernel*` has hidden the headers too.
[[ ${#names[@]} != 1 || ${names[0]} != kernel-devel-* ]] || options+=(--disableexcludes=main)

installed() { rpm -q --quiet "$1" || rpm -q --quiet --whatprovides "$1"; }

# Both renew their own metadata.
refresh() {
    if [[ -n $PROVISION_PARCEL ]]; then
        use_parcel
    elif [[ $manager == yum ]]; then
        until patiently read_repositories; do skip_dead_list "$(<"$PROVISION_KEEP/output")" || break; done
    fi
}

# The indented lines are a page of general advice.
read_repositories() { yum -q "${options[@]}" list yum 2>&1 >/dev/null | sed '/^ /d; /^$/d'; }

# A parcel is the only repository; its hash has been checked, and it has no keys.
use_parcel() {
    make_work_folder
    mkdir -p "$work/repos"
    printf '%s\n' '[provision-bundle]' name=bundle "baseurl=$(file_url "$work")" gpgcheck=0 repo_gpgcheck=0 \
        module_hotfixes=1 >"$work/repos/bundle.repo"
    options+=("--setopt=reposdir=$work/repos" "--setopt=cachedir=$work/cache")
    # Plug-ins reach for the network, but the versions that the site has locked must stay.
    if grep -qsiE '^enabled *= *(1|true|yes|on)' /etc/yum/pluginconf.d/versionlock.conf /etc/dnf/plugins/versionlock.conf; then
        options+=('--disableplugin=*' --enableplugin=versionlock)
    else
        options+=(--noplugins)
    fi
}

offered() {
    local name
    # What is to be installed again may have come from a repository that we added.
    if was_cut && [[ -s $PROVISION_KEEP/files ]]; then return 1; fi
    for name in "${missing[@]}"; do
        patiently "$manager" -q "${options[@]}" list "$name" >/dev/null || return 1
    done
}

# It stays disabled, so that a repository out of reach never breaks the site's own yum commands.
add_repository() {
    local id=provision-$1 url=$2 keys=$3 key
    if [[ -z $keys ]]; then
        for key in /etc/pki/rpm-gpg/*; do
            [[ ! -f $key ]] || keys+=" file://$key"
        done
    fi
    note files "/etc/yum.repos.d/$id.repo"
    printf '%s\n' "[$id]" "name=$1" "baseurl=$url" enabled=0 gpgcheck=1 "gpgkey=$keys" >"/etc/yum.repos.d/$id.new"
    mv -f "/etc/yum.repos.d/$id.new" "/etc/yum.repos.d/$id.repo"
    options+=("--enablerepo=$id")
}

install_missing() { patiently transact; }

# rpm records a package before its scripts run. So what is about to come is noted, and installed again after a cut.
transact() {
    local code=0
    "$manager" "${options[@]}" --assumeno install "${missing[@]}" >"$PROVISION_KEEP/coming" 2>&1 || true
    rpm -qa >"$PROVISION_KEEP/before.new" && mv "$PROVISION_KEEP/before.new" "$PROVISION_KEEP/before" && sync || return
    "$manager" "${options[@]}" install "${missing[@]}" || code=$?
    ((code > 128)) || rm "$PROVISION_KEEP/before"
    return "$code"
}

was_cut() { [[ -e $PROVISION_KEEP/before ]]; }

# mend NAME... leaves those to its caller.
mend() {
    local package name doubtful=()
    was_cut || return 0
    for package in $(rpm -qa | grep -vxFf "$PROVISION_KEEP/before"); do
        name=${package%-*-*}
        [[ " $* " != *" $name "* ]] || continue
        if grep -qE "^ ${name//+/[+]}( |$)" "$PROVISION_KEEP/coming"; then doubtful+=("$package"); fi
    done
    ((${#doubtful[@]} == 0)) || patiently "$manager" "${options[@]}" reinstall "${doubtful[@]}" ||
        fail "an installation was cut short, and these could not be installed again: ${doubtful[*]}"
    rm "$PROVISION_KEEP/before"
}

uninstall() { rpm -e "$@"; }
