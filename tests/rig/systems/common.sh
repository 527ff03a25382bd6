#!/bin/bash
# What every practice host has, whichever its package manager.

# The stand-ins for the kernel's side of things live in /.rig/bin, which is mounted at boot.
for path in bin/{uname,systemctl,lsmod,dmesg} sbin/{shutdown,reboot,poweroff,modinfo,modprobe,rmmod,depmod}; do
    if [ -e "/usr/$path" ]; then dpkg-divert --quiet --rename --divert "/usr/lib/${path#*/}.real" "/usr/$path"; fi
    ln -s "/.rig/bin/${path#*/}" "/usr/$path"
done
ln -s /.rig/bin/lsmod /usr/sbin/lsmod

# A plain `sync` would flush the real machine's disks. This one flushes the disk that it is on, in one process as the real one does.
dpkg-divert --quiet --rename --divert /usr/lib/sync.real /usr/bin/sync
echo '#!/usr/lib/sync.real --file-system' >/usr/bin/sync
chmod +x /usr/bin/sync

dpkg --purge docker.io docker-registry containerd runc tini createrepo-c pciutils python3-venv python3.11-venv
rm -rf /etc/docker /etc/containerd /var/lib/docker /var/lib/containerd /etc/systemd/system/*
groupdel docker

useradd --create-home --shell /bin/bash ops
useradd --create-home --shell /bin/bash alice
for user in root ops; do
    home=$(getent passwd "$user" | cut -d: -f6)
    install -d -m 700 -o "$user" "$home/.ssh"
    install -m 600 -o "$user" /dev/null "$home/.ssh/authorized_keys"
done
install -m 440 /dev/null /etc/sudoers.d/ops
rm /etc/ssh/ssh_host_*
install -m 600 /dev/null /etc/ssh/ssh_host_ed25519_key
echo 'HostKey /etc/ssh/ssh_host_ed25519_key' >>/etc/ssh/sshd_config
sed -i /pam_motd/d /etc/pam.d/sshd

localedef -i en_US -f UTF-8 en_US.UTF-8
localedef -i zh_CN -f UTF-8 zh_CN.UTF-8

# No name resolves and no mirror is known: a host has only what the lab gives it.
sed -i 's/^hosts:.*/hosts: files/' /etc/nsswitch.conf
: >/etc/resolv.conf
rm -rf /etc/apt/sources.list /etc/apt/sources.list.d/* /etc/apt/apt.conf.d/99mmdebstrap
