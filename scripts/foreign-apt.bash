# shellcheck shell=bash
# Unpacks Debian packages of another suite or architecture, with apt lists of their own. The host
# gets no foreign architecture, and no package's scripts are run.
# Set `apt_state` to a folder for those lists, and `apt_architecture`.
# shellcheck disable=SC2154

# Empty where apt has none, as on Ubuntu.
debian_mirror() {
    # shellcheck disable=SC2016 # apt expands it
    apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' 2>/dev/null |
        sed -n 1p
}

# foreign_apt SUITE apt-get|apt-cache ARGUMENT...: it takes nothing to be installed.
foreign_apt() {
    local state=$apt_state/$1
    if [[ ! -d $state ]]; then
        mkdir -p "$state"/{lists/partial,archives/partial,empty}
        touch "$state/status"
        echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]" \
            "$(debian_mirror) $1 main" >"$state/sources.list"
        cat >"$state/config" <<END
#clear APT::Architectures;
#clear APT::Update;
APT { Architecture "$apt_architecture"; Architectures "$apt_architecture"; };
APT { Install-Recommends "false"; Sandbox::User "$(id -un)"; };
Dir { State "$state"; State::status "$state/status"; Cache "$state"; };
Dir::Cache::pkgcache "pkgcache.bin";
Dir::Etc { sourcelist "$state/sources.list"; sourceparts "$state/empty"; };
Dir::Etc { preferences "$state/status"; preferencesparts "$state/empty"; };
END
        apt-get -c "$state/config" -qq --error-on=any update >&2
    fi
    "$2" -c "$state/config" "${@:3}"
}

# with_dependencies SUITE PACKAGE...: prints their names, and those of all that they need.
with_dependencies() {
    foreign_apt "$1" apt-get -s install "${@:2}" | awk '/^Inst/ {print $2}'
}

# unpack FOLDER SUITE PACKAGE...: FOLDER/sources/PACKAGE names what each was built from.
unpack() {
    local file package
    mkdir -p "$1/sources" "$apt_state/files"
    (cd "$apt_state/files" && foreign_apt "$2" apt-get -qq download "${@:3}")
    for file in "$apt_state"/files/*.deb; do
        dpkg-deb --fsys-tarfile "$file" |
            tar -x -C "$1" --keep-directory-symlink --exclude=./usr/share/{man,locale} \
                --exclude='*/jmods' --exclude=src.zip
        package=${file##*/}
        # shellcheck disable=SC2016 # dpkg expands it
        dpkg-deb --showformat '${source:Package} ${source:Version}' --show "$file" \
            >"$1/sources/${package%%_*}"
        rm "$file"
    done
}

# keep_links_within ROOT FOLDER: seen from the host, an absolute link would lead out of ROOT.
keep_links_within() {
    local link
    find "$2" -lname '/*' | while read -r link; do ln -sfnr "$1$(readlink "$link")" "$link"; done
}
