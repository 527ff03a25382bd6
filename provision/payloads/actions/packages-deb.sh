# shellcheck shell=bash disable=SC2154
# apt.

# needrestart would ask questions, or restart other people's services.
export DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1 APT_LISTCHANGES_FRONTEND=none
options=(-y --no-remove --no-install-recommends -o Dpkg::Options::=--force-confdef -o Dpkg::Options::=--force-confold)

installed() { [[ $(dpkg-query -W -f '${Status}\n' "$1" 2>/dev/null) == *' ok installed'* ]]; }

# Our commands alone use the parcel or the mirror. The host's own sources and lists stay as they are.
own_sources() {
    local file site official='https?://[a-z0-9.-]+\.(ubuntu\.com|debian\.org)/((ubuntu|debian)(-ports|-security)?)\b'
    make_work_folder
    mkdir -p "$work/lists/partial" "$work/sources"
    if [[ -n $PROVISION_PARCEL ]]; then
        echo "deb [trusted=yes] $(file_url "$work") ./" >"$work/sources/bundle.list"
    else
        site=$(printf %s "${apt_mirror%/}" | sed 's/[&#\\]/\\&/g')
        for file in /etc/apt/sources.list /etc/apt/sources.list.d/*; do
            [[ ! -f $file ]] || sed -E "s#$official#$site/\\2#g" "$file" >"$work/sources/${file##*/}"
        done
    fi
    elsewhere=(-o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$work/sources" -o "Dir::State::Lists=$work/lists")
    elsewhere+=(-o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache=)
    options+=("${elsewhere[@]}")
}

refresh() {
    local elsewhere=()
    [[ -z $PROVISION_PARCEL$apt_mirror ]] || own_sources
    # After a killed install, apt refuses to work until dpkg has finished it. This also waits for dpkg's lock.
    patiently dpkg --force-confdef --force-confold --configure -a || true
    patiently apt-get "${elsewhere[@]}" update || echo "Some repositories are out of reach; going on with the others"
}

offered() { apt-get -s "${options[@]}" install "${missing[@]}" >/dev/null 2>&1; }

add_repository() {
    local id=provision-$1 url=$2 key=$3 component=$4 signed='' suite
    local list=/etc/apt/sources.list.d/$id.list keyring=/usr/share/keyrings/$id.asc
    # Two entries for one address with different keys would stop apt altogether.
    if grep -rqsF --exclude="$id.list" -- "$url" /etc/apt/sources.list /etc/apt/sources.list.d; then return 0; fi
    # shellcheck disable=SC1091
    suite=$(. /etc/os-release && echo "${UBUNTU_CODENAME:-$VERSION_CODENAME}")
    if [[ -n $key ]]; then
        if [[ $key == https:* ]] && ! installed ca-certificates; then
            note added ca-certificates
            patiently apt-get "${options[@]}" install ca-certificates
        fi
        note files "$keyring"
        rm -f "$keyring.new"
        /usr/lib/apt/apt-helper download-file "${key/#file:\/\//copy:}" "$keyring.new" ||
            fail "no repository of this host has ${missing[*]}, and $key is out of reach"
        chmod 644 "$keyring.new"
        mv -f "$keyring.new" "$keyring"
        signed="[signed-by=$keyring] "
    fi
    [[ $component != / ]] || suite=/ component=''
    note files "$list"
    printf 'deb %s%s %s %s\n' "$signed" "$url" "$suite" "$component" >"$list"
}

install_missing() {
    local kernels
    kernels=$(apt-get -s "${options[@]}" install "${missing[@]}" 2>/dev/null | grep -oE '^Inst linux-image-[^ ]+') || true
    [[ -z $kernels ]] || fail "installing ${missing[*]} would bring in a kernel: ${kernels//Inst /}"
    # A package that a kill left half unpacked is only mended by unpacking it again.
    patiently apt-get "${options[@]}" --reinstall install "${missing[@]}"
}

# dpkg knows what it left unfinished, and `refresh` finishes it.
was_cut() { false; }
mend() { :; }

uninstall() { dpkg --no-act --remove "$@" >/dev/null && dpkg --remove "$@"; }
