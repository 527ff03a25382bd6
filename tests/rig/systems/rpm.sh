#!/bin/bash
# Real dnf and rpm under a CentOS 7 os-release. As on RHEL 8, dnf's Python is off the PATH.
mv /usr/bin/python3.11 /usr/libexec/platform-python
rm -f /usr/bin/{python3*,py3*,pydoc*,pdb*,pygettext*}
sed -i --follow-symlinks '1s|.*|#!/usr/libexec/platform-python|' /usr/bin/dnf
rm -rf /usr/bin/{apt,dpkg}* /etc/apt /var/lib/{apt,dpkg} /etc/debian_version
rm -f /etc/os-release /usr/lib/os-release /usr/bin/rpmbuild
find /usr/lib/python3/dist-packages/dnf-plugins -name '*.py' ! -name versionlock.py -delete
groupmod --gid 390 irc
groupmod --gid 39 video

mkdir -p /etc/rpm /etc/dnf /etc/yum.repos.d
echo '%_dbpath /var/lib/rpm' >/etc/rpm/macros
rpm --install --nodeps /mnt/packages/*.rpm
ln -s dnf /usr/bin/yum
ln -s dnf/dnf.conf /etc/yum.conf
printf '%s\n' '[main]' gpgcheck=1 installonly_limit=5 >/etc/dnf/dnf.conf
cat >/etc/yum.repos.d/site.repo <<'TEXT'
[site]
name=The site's mirror
baseurl=file:///.rig/hardware/repository
gpgcheck=0
metadata_expire=0
skip_if_unavailable=0
TEXT
