"""The default search beside three clustering tools, each choosing k for itself."""

from statistics import mean

import numpy as np

from benchmarks import peers
from benchmarks.harness import Section, data_path, measure

PLANTED = [
    f"planted/{name}.dat"
    for name in (
        *("noise-baskets", "noise-table", "twin-columns", "patterns-1", "sizes-1", "classes-5"),
        *("classes-20", "unbalanced-3", "baskets-4", "pairings-3", "wide-6", "sizes-4"),
    )
]
# Each real set with its class column; the classes of the papers' sets lie in files of their own.
REAL = {
    **dict.fromkeys(
        f"2009/{name}.dat"
        for name in ("adult", "anneal", "chess-krk", "mushroom", "nursery", "pageblocks")
    ),
    "files/adult-test.csv": "c15",
    "files/credit-g.arff": "class",
    "files/house-votes-84.csv": "party",
    "files/iris.db": "class",
    "files/pima.db": "class",
    "files/soybean.arff": "class",
    "files/titanic.csv": "survived",
    "files/zoo.csv": "class_type",
}
ECHOES_OF_THE_CLASS = {"files/titanic.csv": ("alive",)}


def mdlframe(data):
    from mdlframe import find_components

    find_components(data.take(np.arange(50)), jobs=1)  # loads the kernels
    return lambda: find_components(data, jobs=1).labels


TOOLS = {
    "mdlframe": mdlframe,
    "StepMix": peers.stepmix,
    "k-means": peers.kmeans,
    "k-modes": peers.kmodes,
}


def labelled(name):
    from mdlframe.data import read

    path = data_path(name)
    reading = read(path, label=REAL.get(name), ignore=ECHOES_OF_THE_CLASS.get(name, ()))
    classes = reading.labels if REAL.get(name) else path.with_suffix(".labels").read_text().split()
    return reading.dataset, list(classes)


def cluster(tool, name):
    from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

    data, classes = labelled(name)
    find = TOOLS[tool](data)

    def work():
        labels = find()
        scores = normalized_mutual_info_score(classes, labels), adjusted_rand_score(classes, labels)
        return len(set(labels)), *scores

    return work


def run():
    rows, ratios = [], {}
    everything = {
        (tool, name): measure(cluster, tool, name, repeats=1)
        for tool in reversed(TOOLS)
        for name in (*PLANTED, *REAL)
    }
    for collection, names in (("planted", PLANTED), ("real", list(REAL))):
        runs = {name: [everything[tool, name] for tool in TOOLS] for name in names}
        for name, measured in runs.items():
            best = max(round(m.result[1], 2) for m in measured)
            rows.append([f"`{name}`", *(_cell(m, best) for m in measured)])
        by_tool = zip(*runs.values(), strict=True)
        means = [f"**{mean(m.result[1] for m in measured):.3f}**" for measured in by_tool]
        rows.append([f"**Mean NMI, {collection}**", *means])
        for name in {"2009/mushroom.dat", "2009/adult.dat"} & set(names):
            ours, stepmix, kmeans, _ = runs[name]
            ratios[f"components, {name[5:-4]}: StepMix"] = stepmix.cpu / ours.cpu
            ratios[f"components, {name[5:-4]}: k-means"] = kmeans.cpu / ours.cpu
    method = (
        "Each cell has k, NMI and adjusted Rand index against the known classes, and CPU seconds "
        "on one thread without start-up or reading; the best NMI of a line is in bold. "
        f"StepMix takes the least BIC for k from 1 to {peers.MAX_K}, and stops after "
        f"{peers.BIC_PATIENCE} values without a lower one or after {peers.STEPMIX_SECONDS} s. "
        f"k-means takes the best silhouette for k "
        f"from 2, on at most {peers.SILHOUETTE_ROWS:,} rows. k-modes takes the elbow of its cost "
        f"on at most {peers.KMODES_ROWS:,} rows. Each makes one start for each k, and StepMix and "
        "k-modes are given the columns of a table. Titanic's `alive`, a copy of its class, is "
        "left out."
    )
    title = "Finding components, beside other clustering tools"
    return Section(title, method, ["Data", *TOOLS], rows, dict(sorted(ratios.items())))


def _cell(measurement, best):
    k, nmi, ari = measurement.result
    shown = f"**{nmi:.2f}**" if round(nmi, 2) == best else f"{nmi:.2f}"
    return f"{k}, {shown}, {ari:.2f}, {measurement.cpu:.1f} s"
