"""The data sets that can be named as a stream, with their official sources and credit."""

from dataclasses import dataclass


@dataclass(frozen=True)
class DataSet:
    name: str
    summary: str
    credit: str
    files: tuple[tuple[str, str, str | None], ...]
    """Each file's name, address and, where one is known, SHA-256."""
    change_points: tuple[int, ...] | None = None
    other_names: tuple[str, ...] = ()
    """What else a prepared copy in a local folder may be called."""


_IKS = (
    "https://raw.githubusercontent.com/denismr/incremental-ks/"
    "c6bc98833db67d9dc90a0f997a11877860966337/datasets"
)
_MOA = "https://downloads.sourceforge.net/project/moa-datastream/Datasets/Classification"
_FIGSHARE = "https://ndownloader.figshare.com/files"
_UCR = "https://timeseriesclassification.com/aeon-toolkit"

_INSECTS = (
    "de Souza, Silva and Batista (2013); stream by dos Reis, Flach, Matwin and Batista (2016)"
)
_COVERTYPE = "Blackard, Dean and Anderson, Colorado State University; UCI repository"
_KDD = "Stolfo, Fan, Lee, Prodromidis and Chan (1999); UCI repository"


def _moa_file(name: str) -> tuple[tuple[str, str, None]]:
    return ((f"{name}.arff.zip", f"{_MOA}/{name}.arff.zip", None),)


_DATA_SETS = [
    DataSet(
        "insects",
        "5,325 laser readings of flying insects",
        _INSECTS,
        (
            (
                "Insects.zip",
                f"{_IKS}/Insects.zip",
                "caca6c37ff630ca2a89c54b8c1c3d72e41124b003b84fddcb22a5522bd438e5d",
            ),
        ),
    ),
    DataSet(
        "abrupt-insects",
        "the same, with abrupt changes at rows 1,775 and 3,550",
        _INSECTS,
        (
            (
                "AbruptInsects.zip",
                f"{_IKS}/AbruptInsects.zip",
                "ccae737717a9c2901d974e2e36d3f4f30702986a38b941a9579265ac23d7dca3",
            ),
        ),
        change_points=(1775, 3550),
    ),
    DataSet(
        "uwave",
        "4,478 gestures, three axes of 105 points, shuffled",
        "Liu, Wang, Zhong, Wickramasuriya and Vasudevan (2009); UCR archive",
        tuple(
            (f"UWaveGestureLibrary{axis}.zip", f"{_UCR}/UWaveGestureLibrary{axis}.zip", None)
            for axis in "XYZ"
        ),
    ),
    DataSet(
        "covertype",
        "581,012 cells of forest, raw values",
        _COVERTYPE,
        (
            (
                "covtype.data.gz",
                f"{_FIGSHARE}/5976039",
                "614360d0257557dd1792834a85a1cdebfadc3c4f30b011d56afee7ffb5b15771",
            ),
        ),
    ),
    DataSet(
        "kddcup99",
        "4.9 million network connections, normal or intrusion",
        _KDD,
        (
            (
                "kddcup.data.gz",
                f"{_FIGSHARE}/5976045",
                "3b6c942aa0356c0ca35b7b595a26c89d343652c9db428893e7494f837b274292",
            ),
        ),
    ),
    DataSet(
        "kddcup99-10pct",
        "the official tenth of it",
        _KDD,
        (
            (
                "kddcup.data_10_percent.gz",
                f"{_FIGSHARE}/5976042",
                "8045aca0d84e70e622d1148d7df782496f6333bf6eb979a1b0837c42a9fd9561",
            ),
        ),
        other_names=("kddcup99-10pct-binary",),
    ),
    DataSet(
        "electricity",
        "45,312 half hours of a power market",
        "Harries (1999) and Gama; normalised by the MOA project",
        _moa_file("elecNormNew"),
    ),
    DataSet(
        "airlines",
        "539,383 flights, delayed or not",
        "Ikonomovska, from the Data Expo 2009 records; MOA project",
        _moa_file("airlines"),
    ),
    DataSet(
        "covertype-norm",
        "Covertype as MOA's papers use it, scaled to 0-1",
        f"{_COVERTYPE}; normalised by the MOA project",
        _moa_file("covtypeNorm"),
    ),
    DataSet(
        "poker",
        "829,201 poker hands, sorted",
        "Cattral and Oppacher; UCI repository; normalised by the MOA project",
        _moa_file("poker-lsn"),
    ),
]
CATALOGUE = {data_set.name: data_set for data_set in _DATA_SETS}
