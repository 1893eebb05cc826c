"""The instruction decoders, against objdump on each processor's C library, which has AVX-512 and
SVE code too."""

import re
from pathlib import Path

from harness import BUILD, require, run, succeeds

FLOWS = {
    r"b": "jump",
    r"b\.\w+|cbn?z|tbn?z": "branch",
    r"bl|blr": "call",
    r"br|ret": "computed",
    r"brk|udf": "trap",
}
WRITES_NOTHING = r"st(?!l?x[rp])\w+|cmp|cmn|ccm[pn]|tst|xpac\w+|sys|gcsss1"
WRITES_SECOND = r"swp\w*|ld(add|clr|eor|set)\w*"
# Memory tags, feature bits and SVE's counts never reach the stack pointer or a return address.
NOT_FOLLOWED = r"chkfeat|ldg|stz?2?g|cnt[bhwdp]|inc[bhwdp]|dec[bhwdp]"


def disassemble(processor, *options):
    library = Path(f"/usr/{processor}-linux-gnu/lib/libc.so.6")
    require(library.exists(), f"needs Debian's C library for cross builds, {library}")
    return succeeds(run(f"{processor}-linux-gnu-objdump", "-d", "-j", ".text", *options, library))


def test_lengths_on_x86_64():
    listing = disassemble("x86_64", "--insn-width=15")
    # objdump joins fwait to the instruction after it.
    codes = sorted(set(re.findall(r"(?m)^ +\w+:\t(?!9b)((?:\w\w )+) *\t(?!\(bad)", listing)))
    lengths = succeeds(run(BUILD / "tests/lengths", input="\n".join(codes))).split()
    wrong = [code for code, length in zip(codes, lengths) if int(length) != len(code.split())]
    assert len(lengths) == len(codes) > 10_000 and not wrong


def number_of(register):
    found = re.fullmatch(r"[wx](\d+)|(sp)", register)
    return found and int(found[1] or 31)


def expected_effect(name, operands):
    flow = next((flow for names, flow in FLOWS.items() if re.fullmatch(names, name)), "next")
    flow = "return" if flow == "computed" and operands in ("", "x30") else flow
    if flow != "next":
        target = re.search(r"(\w+) <", operands)
        return flow, target[1] if target else "0", set()
    words, written = operands.split(", "), []
    if re.fullmatch(WRITES_SECOND, name):
        written = words[1:2]
    elif not re.fullmatch(WRITES_NOTHING, name):
        written = words[: 2 if re.fullmatch(r"ld(n|a?x)?p(sw)?", name) else 1]
    written += re.findall(r"\[(\w+)(?:, #-?\w+\]!|\], )", operands)
    return flow, "0", set(map(number_of, written)) - {None}


def test_flow_and_written_registers_on_aarch64():
    rows = re.findall(r"(?m)^ +(\w+):\t(\w{8}) \t([a-z][\w.]*)\t?(.*)", disassemble("aarch64"))
    rows = list({row[1]: row for row in rows if not re.fullmatch(NOT_FOLLOWED, row[2])}.values())
    lines = "\n".join(f"{address} {word}" for address, word, *_ in rows)
    effects = succeeds(run(BUILD / "tests/effects", input=lines)).splitlines()
    wrong = []
    for (_, _, name, operands), effect in zip(rows, effects):
        flow, target, *written = effect.split()
        keeps_value = re.fullmatch(r"(add|mov|ands?) (\w+), \2(, #\w+)?", f"{name} {operands}")
        ours = (flow, target, set(map(int, written)))
        if ours != expected_effect(name, operands) and (written or not keeps_value):
            wrong.append(f"{name} {operands}: {effect}")
    assert len(effects) == len(rows) > 10_000 and not wrong
