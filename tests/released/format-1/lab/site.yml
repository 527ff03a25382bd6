artifacts: {sdk: {file: sdk.txt}}
steps:
  - {id: theirs, run: touch /etc/hostname, check: test -e /etc/hostname, undo: rm /etc/hostname}
  - {id: sdk, run: "cat {{ artifacts.sdk }} >>/sdk", check: test -e /sdk, undo: rm /sdk}
  - {id: tools, packages: hello, watch: sdk}
  - {id: job, run: "echo ran >>/job; echo 'Complete!'", judge: installer-log, fingerprint: cat /sdk}
