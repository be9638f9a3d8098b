"""Usage: same_abi.py OLD.abi NEW.abi

Runs abidiff, and exits with its status: 4 or 12 if a program built for the old interface might fail with the new.
New functions and new enumerators at the end of an enum are allowed, and so are new members in the place of `reserved`.

abidiff's own suppressions would hide every change to a struct that has such a member. So the members that lie where
`reserved` lay are cut out of both descriptions instead. The struct's size, and all other members, are still compared.
"""

import subprocess
import sys
import tempfile
from xml.etree import ElementTree


def offset_of(member: ElementTree.Element) -> int:
    return int(member.attrib["layout-offset-in-bits"])


def find_reserved(description: ElementTree.ElementTree) -> dict[str, int]:
    """Where each struct's `reserved`, or sb_step's private `engine`, starts. It is always the last member."""
    return {
        struct.attrib["name"]: offset_of(member)
        for struct in description.iter("class-decl")
        for name in ("reserved", "engine")
        for member in struct.findall(f"data-member/var-decl[@name='{name}']/..")
    }


def cut_reserved(description: ElementTree.ElementTree, reserved: dict[str, int]) -> None:
    for struct in description.iter("class-decl"):
        start = reserved.get(struct.attrib["name"])
        for member in struct.findall("data-member"):
            if start is not None and offset_of(member) >= start:
                struct.remove(member)


def find_untyped(description: ElementTree.ElementTree) -> set[str]:
    """The exported symbols that have no debug information. abidiff would pass any change to their types."""
    typed = {declaration.attrib["elf-symbol-id"] for declaration in description.findall(".//*[@elf-symbol-id]")}
    return {symbol.attrib["name"] for symbol in description.iter("elf-symbol")} - typed


def main(old_path: str, new_path: str) -> int:
    old, new = ElementTree.parse(old_path), ElementTree.parse(new_path)
    if untyped := find_untyped(new):
        sys.exit(f"{new_path} gives no type for {', '.join(sorted(untyped))}, so only their names could be compared")
    reserved = find_reserved(old)
    with tempfile.TemporaryDirectory() as folder:
        paths = [f"{folder}/old.abi", f"{folder}/new.abi"]
        for description, path in zip((old, new), paths):
            cut_reserved(description, reserved)
            description.write(path)
        return subprocess.run(["abidiff", "--no-default-suppression", "--no-added-syms", *paths]).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
