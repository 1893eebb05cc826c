# shellcheck shell=bash disable=SC2034
# The processors as `uname -m` has them, and the names that Debian and OCI give them.
processors=(x86_64 aarch64)
declare -A debian_names=([x86_64]=amd64 [aarch64]=arm64)
