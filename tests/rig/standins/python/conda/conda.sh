#!/bin/bash
# Stand-in for conda: BASE VERB ARGUMENTS. Its channel has Python, pip and the compilers' libraries.
fail() { echo "$*" >&2 && exit 1; }
base=$1 verb=$2 prefix='' yes='' channel='' specs=()
shift 2
while [ $# -gt 0 ]; do
    case $1 in
        -p | --prefix) prefix=$2 && shift ;;
        --prefix=*) prefix=${1#*=} ;;
        -n | --name) prefix=$base/envs/$2 && shift ;;
        -c | --channel) [ "$2" != defaults ] || fail 'CondaToSNonInteractiveError: Terms of Service have not been accepted'; channel=$2; shift ;;
        -y | --yes) yes=yes ;;
        -q | --quiet | --override-channels | --offline | --base) ;;
        -*) fail "conda: error: unrecognized arguments: $1" ;;
        *) specs+=("$1") ;;
    esac
    shift
done
case $verb in
    --version | -V) echo 'conda 24.11.3' && exit ;;
    info) echo "$base" && exit ;;
    create) [ -n "$prefix" ] || fail 'ArgumentError: one of the arguments -n/--name -p/--prefix is required' ;;
    install) [ -d "${prefix:=$base}" ] || fail "EnvironmentLocationNotFound: Not a conda environment: $prefix" ;;
    activate) fail "CondaError: Run 'conda init' before 'conda activate'" ;;
    *) fail "conda: error: the stand-in has no command '$verb'" ;;
esac
# A channel on disk must have each package, and a host with /etc/standin-offline reaches no other. An address must answer.
if [[ $channel == file://* ]]; then
    for spec in "${specs[@]}"; do
        file=$(grep -hoE "\"${spec/=/-}[-.][^\"]*\.(conda|tar\.bz2)\"" "${channel#file://}"/{linux-*,noarch}/repodata.json) &&
            compgen -G "${channel#file://}/*/${file//\"/}" >/dev/null || fail "PackagesNotFoundError: $spec"
    done
elif [[ $channel && -e /etc/standin-offline ]]; then
    fail "CondaHTTPError: HTTP 000 CONNECTION FAILED for url <$channel>"
elif [[ $channel == http*://* ]]; then
    curl -fsS -o /dev/null "$channel/noarch/repodata.json" || fail "CondaHTTPError: HTTP 000 CONNECTION FAILED for url <$channel>"
fi
python='' pip=24.3.1 records=()
for spec in "${specs[@]}"; do
    case ${spec/==/=} in
        python=3.[7-9] | python=3.[7-9].* | python=3.1[0-3] | python=3.1[0-3].*) python=${spec##*=} ;;
        pip=24.0) pip=24.0 ;;
        pip) ;;
        libstdcxx-ng | libgcc-ng | libgomp | setuptools | wheel) records+=("$spec-1.0") ;;
        *) fail "PackagesNotFoundError: The following packages are not available from current channels: $spec" ;;
    esac
done
if [ -z "$yes" ]; then
    read -rp 'Proceed ([y]/n)? ' answer || answer=n
    [[ $answer != n* ]] || fail 'CondaSystemExit: Exiting.'
fi
set -e
if [ "$verb" = create ] && [ "$prefix" != "$base" ] && [ -d "$prefix/conda-meta" ]; then rm -r "$prefix"; fi
mkdir -p "$prefix/conda-meta"
touch "$prefix/conda-meta/history"
if [ -n "$python" ] && [ ! -x "$prefix/bin/python" ]; then
    [[ $python == *.*.* ]] || python+=.9
    /.rig/python/make-environment "$prefix" "${python%.*}" "$pip"
    records+=("python-$python" "pip-$pip")
fi
for record in "${records[@]}"; do echo '{}' >"$prefix/conda-meta/$record-standin.json"; done
echo 'Executing transaction: done'
