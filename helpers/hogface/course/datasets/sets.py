"""The real data sets: what each holds, who made it, and where it comes from."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Part:
    """The `count` files that match `pattern` in a set's folder.

    `names` and `digest` are what `catalogue.names_digest` and `catalogue.contents_digest`
    give for them, and `size` is their bytes in all. Pictures that are converted on arrival
    have neither size nor digest, since JPEG encoders differ.
    """

    pattern: str
    count: int
    names: str
    size: int | None = None
    digest: str | None = None


@dataclass(frozen=True)
class DataSet:
    """One data set. It is whole with its `parts`, with or without its `extras`.

    Any of the `addresses` gives an archive of about `megabytes` that holds the set. GitHub's
    archives have no stable bytes, so only some sets have an `archive_hash`.
    """

    name: str
    contents: str
    credit: str
    megabytes: int
    addresses: tuple[str, ...]
    parts: tuple[Part, ...]
    extras: tuple[Part, ...] = ()
    archive_hash: str | None = None


def _github(repository: str, commit: str) -> str:
    return f"https://github.com/{repository}/archive/{commit}.zip"


_COURSE = DataSet(
    name="course",
    contents="6,713 face crops, 274 scenes without faces, the 130 CMU+MIT test pictures "
    "and 5 class photos",
    credit="Caltech Web Faces: Michael Fink, cropped by James Hays. Scenes: Wu, Brubaker, Mullin "
    "and Rehg 2008, and the SUN database. CMU+MIT: Rowley, Baluja and Kanade, and Sung and "
    "Poggio, with boxes by James Hays. Class photos: Brown CS143 and Georgia Tech CS4476",
    megabytes=100,
    addresses=(
        _github("aayush-k/Face-Detection", "60aaa5f2c7ffac8ba986d7a538976adeb3ad7b89"),
        _github(
            "gary30404/Face-detection-with-a-sliding-window",
            "3f28c656c485df53405c70aaf0cfaaca7bf6be05",
        ),
    ),
    parts=(
        Part(
            "caltech_faces/Caltech_CropFaces/*.jpg",
            6_713,
            "ecbb85d6710e",
            10_938_026,
            "8b5cffccd1f186b3d318d136361c0c40",
        ),
        Part(
            "train_non_face_scenes/*.jpg",
            274,
            "8725218a9e94",
            21_522_800,
            "9cddf0820fe2d4210a4482294d2f4c28",
        ),
        Part(
            "test_scenes/test_jpg/*.jpg",
            130,
            "750766b70437",
            18_167_556,
            "9fd18af2cc7ea28bbf6e8e5e2333d10e",
        ),
        Part(
            "test_scenes/ground_truth_bboxes.txt",
            1,
            "9e4e20fe6be9",
            15_060,
            "1075a1340c210735f0480473ae600853",
        ),
    ),
    extras=(
        Part(
            "extra_test_scenes/4476_2017_class_easy.jpg",
            1,
            "80b91f22c864",
            3_998_421,
            "a5cda80cb8b3260d9c857182684b299c",
        ),
        Part(
            "extra_test_scenes/cs143_2011_class_easy.jpg",
            1,
            "e2373e16e8f5",
            455_737,
            "8076e82a9d721e2cfc5c5b9bf5668916",
        ),
        Part(
            "extra_test_scenes/cs143_2011_class_hard.jpg",
            1,
            "267c198ecad7",
            407_731,
            "9823014d524dd8deb0f68d03676162cf",
        ),
        Part(
            "extra_test_scenes/cs143_2013_class_easy_01.jpg",
            1,
            "d2158fff8113",
            581_542,
            "a1fe417f78d7ed5ee55ab9ad2e894936",
        ),
        Part(
            "extra_test_scenes/cs143_2013_class_hard_01.jpg",
            1,
            "afcc8d0e6f01",
            659_437,
            "4e93d6061ca27ebd53d7f0349421ac8c",
        ),
    ),
)

_LFW = DataSet(
    name="lfw",
    contents="13,233 portraits",
    credit="Labeled Faces in the Wild: Huang, Ramesh, Berg and Learned-Miller",
    megabytes=180,
    addresses=(
        "https://ndownloader.figshare.com/files/5976018",
        "https://api.figshare.com/v2/file/download/5976018",
    ),
    parts=(Part("*/*.jpg", 13_233, "1896b2abb030"),),
    archive_hash="sha256:055f7d9c632d7370e6fb4afc7468d40f970c34a80d4c6f50ffec63f5a8d536c0",
)

_FDDB = DataSet(
    name="fddb",
    contents="1,444 news photos with 2,584 labelled faces (folds 1, 3, 4, 5 and 10)",
    credit="FDDB: Jain and Learned-Miller 2010",
    megabytes=500,
    addresses=(_github("JimmyBao22/Face-Detection", "1bea7b4f70329ed38891e3c007b818d2314af23b"),),
    parts=(
        Part(
            "FDDB-folds/FDDB-fold-0[1345]-ellipseList.txt",
            4,
            "4823d500fe2b",
            141_158,
            "f4a4b1dbfa955fb5a35b31549aa3a544",
        ),
        Part(
            "FDDB-folds/FDDB-fold-10-ellipseList.txt",
            1,
            "c882850bdd4d",
            35_315,
            "eddc8949c431d5264f912a8eca43b16e",
        ),
        Part(
            "originalPics/*/*/*/big/*.jpg",
            1_444,
            "4e7c89d88d6e",
            29_312_420,
            "a8c84f8bbf06979081c088ad4e6a9aa0",
        ),
    ),
)

SETS = {data_set.name: data_set for data_set in (_COURSE, _LFW, _FDDB)}
