#!/bin/sh
# Puts Marginlab in this user's menu of applications, and has it open .mlab files.
# Run it again after moving the folder. With --remove, it undoes that.
set -eu
here=$(dirname -- "$(readlink -f -- "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/marginlab.desktop
type=$data/mime/packages/marginlab.xml
icon=$data/icons/hicolor/scalable/apps/marginlab.svg

case ${1:-} in
--remove)
    rm -f -- "$entry" "$type" "$icon"
    done="Marginlab no longer opens .mlab files."
    ;;
"")
    mkdir -p -- "${entry%/*}" "${type%/*}" "${icon%/*}"
    cp -- "$here/marginlab.svg" "$icon"
    # A desktop entry escapes twice: for the command line, and then for the file.
    program=$(printf %s "$here/marginlab" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
    cat >"$entry" <<END
[Desktop Entry]
Type=Application
Name=Marginlab
Comment=Draw points and watch a kernel method's fit, margins and error bounds follow
Exec="$program" %f
Icon=marginlab
Categories=Education;Math;
MimeType=application/x-marginlab;
StartupWMClass=Marginlab
END
    cat >"$type" <<END
<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-marginlab">
    <comment>Marginlab scene</comment>
    <sub-class-of type="application/json"/>
    <icon name="marginlab"/>
    <glob pattern="*.mlab"/>
  </mime-type>
</mime-info>
END
    done="Marginlab is in the menu of applications, and opens .mlab files."
    ;;
*)
    echo "Usage: $0 [--remove]" >&2
    exit 2
    ;;
esac
if [ -d "$data/mime" ]; then update-mime-database "$data/mime"; fi
if command -v update-desktop-database >/dev/null && [ -d "${entry%/*}" ]; then
    update-desktop-database "${entry%/*}"
fi
echo "$done"
