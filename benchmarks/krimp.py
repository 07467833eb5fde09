"""KRIMP and SLIM beside their authors' C++ program.

Set MDLFRAME_FIC to that program's binary, `fic`, to run it. Its recorded times are used otherwise.
"""

import os
import re
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean, mean
from typing import Any, NamedTuple

from benchmarks.harness import (
    Measurement,
    Section,
    data_path,
    measure,
    measure_command,
    two_threads_against_one,
    yardstick,
)

RECORDED_YARDSTICK = 0.29


class Case(NamedTuple):
    """`miner` is None for SLIM. The bits and seconds are the C++'s; None was too short to time."""

    data: str
    miner: str | None
    minsup: int
    bits: int
    seconds: float | None


KRIMP = [
    Case("2006/mushroom", "eclat", 724, 439_879, 2.48),
    Case("2006/mushroom", "closed", 724, 514_500, None),
    Case("2006/chess", "eclat", 1500, 300_882, 8.38),
    Case("2006/chess", "closed", 1500, 335_057, 5.41),
    Case("2009/anneal", "eclat", 1, 21_559, 2.74),
    Case("2009/pageblocks", "eclat", 1, 7_160, None),
    Case("2009/nursery", "closed", 1, 240_537, 1.20),
    Case("2009/mushroom", "closed", 1, 272_600, 2.85),
    Case("2009/chess-krk", "eclat", 10, 516_623, 1.44),
    Case("2009/adult", "closed", 20, 841_604, 2.10),
    Case("2009/retail", "eclat", 16, 10_100_875, 17.34),
]
SLIM = [
    Case("2009/mushroom", None, 1, 193_683, 1.89),
    Case("2006/chess", None, 1, 102_730, 0.43),
    Case("2009/adult", None, 1, 738_727, 8.65),
    Case("2009/anneal", None, 1, 18_944, None),
]


def ours(name: str, miner: str | None, minsup: int, jobs: int = 1) -> Callable[[], float]:
    import mdlframe

    data = mdlframe.read(data_path(f"{name}.dat"))
    options: dict[str, Any] = {"miner": miner, "minsup": minsup} if miner else {}
    compressor = "krimp" if miner else "slim"
    return lambda: mdlframe.compress(data, compressor=compressor, jobs=jobs, **options).bits


def peer(case: Case, binary: str | None) -> Measurement:
    if binary is None:
        seconds = (case.seconds or 0) * yardstick() / RECORDED_YARDSTICK
        return Measurement(seconds, seconds, 0, case.bits)
    run = run_peer(case, binary, _compressing(case))
    return run._replace(result=int(re.findall(r"Result:.*,(\d+)\)", run.result)[-1]))


def peer_binary() -> str | None:
    binary = os.environ.get("MDLFRAME_FIC")
    return str(Path(binary).resolve()) if binary else None


def run_peer(case: Case, binary: str, task: str, repeats: int = 2) -> Measurement:
    """Convert the data to the program's own format, and time one of its tasks on it."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for part in ("datasets", "candidates", "results"):
            (folder / part).mkdir()
        shutil.copyfile(data_path(f"{case.data}.dat"), folder / "datasets" / "rows.dat")
        measure_command([binary, _configured(folder, _converting(case))], 1, folder)
        next(folder.glob("datasets/*.db")).rename(folder / "datasets" / "rows.db")
        settings = _configured(folder, f"{task} {_mining(case)}")
        return measure_command([binary, settings], repeats, folder)


def _converting(case: Case) -> str:
    return (
        "taskClass=datatrans command=convertdb dbName=rows dbInEncoding=fimi dbInExt=dat "
        "dbOutEncoding=fic dbOutExt=db dbOutTranslateFw=true dbOutOrderInTrans=true "
        f"dbOutBinned={'true' if 'adult' in case.data and case.miner else 'false'}"
    )


def _compressing(case: Case) -> str:
    krimp = "taskClass=main algo=coverpartial pruneStrategy=pop"
    slim = (
        "taskClass=compress_ng algo=slimMJ-cccoverpartial-usg pruneStrategy=pep estStrategy=gain "
        "thresholdBits=0 maxTime=0"
    )
    return f"{krimp if case.miner else slim} command=compress"


def _mining(case: Case) -> str:
    return (
        f"numThreads=1 iscName=rows-{'closed' if case.miner == 'closed' else 'all'}-{case.minsup}d "
        f"dataType={'uint16' if 'retail' in case.data else 'bm128'} preferredAfopt=internal "
        "internalMineTo=memory maxMemUsage=1536 iscIfMined=zap iscStoreType=isc iscChunkType=isc "
        "reportSup=0 reportCnd=0 reportAcc=0 writeLogFile=no writeCTLogFile=no "
        "writeReportFile=no writeProgressToDisk=no"
    )


def _configured(folder: Path, settings: str) -> Path:
    lines = [f"dataDir={folder}/", f"expDir={folder}/results/", "takeItEasy=0", *settings.split()]
    path = folder / "task.conf"
    path.write_text("\n".join([*lines, "EndConfig\n"]).replace("=", " = "))
    return path


def run() -> Section:
    binary = peer_binary()
    rows: list[tuple[Any, ...]] = []
    ratios = {}
    for name, cases in (("KRIMP", KRIMP), ("SLIM", SLIM)):
        speeds, sizes = [], []
        for case in cases:
            we, they = measure(ours, *case[:3]), peer(case, binary)
            sizes.append(we.result / they.result)
            speeds += [they.cpu / we.cpu] if case.seconds else []
            rows.append(
                (
                    *(name, f"`{case.data}`", f"{case.miner}, {case.minsup}" if case.miner else ""),
                    *(round(we.result), they.result, f"{sizes[-1] - 1:+.2%}", we.cpu),
                    *((they.cpu, speeds[-1]) if case.seconds else ("", "")),
                    *(we.megabytes, they.megabytes or ""),
                )
            )
        speed = ratios[f"{name} against its authors' C++"] = geometric_mean(speeds)
        rows.append((name, "mean", "", "", "", f"{mean(sizes) - 1:+.2%}", "", "", speed, "", ""))
    return Section(
        "KRIMP and SLIM",
        f"{_method(binary)} {_at_scale()}",
        (
            *("Compressor", "Data", "Candidates", "Bits", "C++ bits", "Larger by"),
            *("Seconds", "C++ seconds", "Times as fast", "MB", "C++ MB"),
        ),
        rows,
        ratios,
    )


def peer_source(binary: str | None) -> str:
    if binary:
        return "The authors' C++ ran in the same sitting, as a command on its own file format."
    return (
        "The authors' C++ did not run here: its times were recorded where the yardstick took "
        f"{RECORDED_YARDSTICK} s, and are scaled to this machine's {yardstick():.2f} s."
    )


def _method(binary: str | None) -> str:
    return (
        "CPU seconds of `mdlframe.compress` on one thread, with pruning and mining, without "
        f"start-up or reading, and the peak memory of the process. {peer_source(binary)} It has "
        "equal rows merged for KRIMP on adult. The mean of the speeds is geometric, and leaves out "
        "the runs that are too short to time."
    )


def _at_scale() -> str:
    many = measure(ours, "2006/mushroom", "eclat", 80, repeats=1)
    gain = two_threads_against_one(ours, *KRIMP[-1][:3])
    return (
        f"The 92 million candidates of `2006/mushroom` at support 80 take {many.cpu:.1f} s "
        f"({many.cpu / yardstick():.0f} yardsticks) and {many.megabytes:.0f} MB. On two threads, "
        f"KRIMP on retail is {gain:.2f} times as fast in wall time as on one."
    )
