"""A spaCy pipeline as a plain folder, from the user's installed copy or from conda-forge."""

import shutil
from importlib import metadata
from pathlib import Path

from generation.resources import conda
from generation.resources.pins import CondaPackage
from generation.resources.progress import Bar


def install(package: CondaPackage, target: Path, downloads: Path, bar: Bar) -> None:
    inner = f"{package.name}/{package.name}-{package.version}"
    for installed in metadata.distributions(name=package.name):
        if (own := Path(str(installed.locate_file(inner)))).is_dir():
            bar.begin("copying the installed model")
            shutil.copytree(own, target, copy_function=shutil.copyfile, dirs_exist_ok=True)
            return

    def keep(name: str, content: bytes) -> None:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        (target / name).write_bytes(content)

    archive = conda.fetch(package, downloads, bar)
    bar.begin("unpacking")
    conda.unpack(archive, f"site-packages/{inner}/", lambda _: True, keep, bar)
