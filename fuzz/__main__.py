"""`python -m fuzz TARGET [libFuzzer's options, or files to run again]`."""

import sys
from pathlib import Path
from random import Random

import atheris

from fuzz.mutation import Mutator

with atheris.instrument_imports(include=["lore_engine"]):
    from fuzz.targets import TARGETS, seeds

_OPTIONS = ["-max_total_time=120", "-timeout=20", "-max_len=8192", "-mutate_depth=2", "-print_final_stats=1"]


def main(name: str = "", *arguments: str) -> None:
    if name not in TARGETS:
        sys.exit(f"name a target: {', '.join(TARGETS)}")
    found = Path(__file__).parent / "found" / name
    (corpus := found / "corpus").mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds(name)):
        (corpus / f"seed-{number}").write_bytes(seed)
    mutator = Mutator(seeds(name))

    def mutate(data: bytes, longest: int, seed: int) -> bytes:
        random = Random(seed)
        changed = atheris.Mutate(data, longest) if random.random() < 0.3 else mutator.mutated(data, random)
        return changed[:longest]

    inputs = [] if any(not argument.startswith("-") for argument in arguments) else [str(corpus)]
    options = [*_OPTIONS, f"-artifact_prefix={found}/", *arguments, *inputs]
    atheris.Setup([sys.argv[0], *options], TARGETS[name], custom_mutator=mutate)
    atheris.Fuzz()


main(*sys.argv[1:])
