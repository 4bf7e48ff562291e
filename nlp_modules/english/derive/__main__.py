"""Write the derived verb frames: python -m nlp_modules.english.derive NLTK_DATA"""

import argparse
from pathlib import Path

from nlp_modules.english.derive.book import TARGET, derive

parser = argparse.ArgumentParser(prog="python -m nlp_modules.english.derive", description=__doc__)
parser.add_argument("nltk_data", type=Path, help="the folder that holds NLTK's corpora")
parser.add_argument("-o", "--output", type=Path, default=TARGET, help="the file to write")
arguments = parser.parse_args()
for corpus in ("wordnet", "verbnet3", "framenet_v17"):
    if not (arguments.nltk_data / "corpora" / corpus).is_dir():
        parser.error(f"{arguments.nltk_data} has no corpora/{corpus}; `deerstalker setup` fetches it.")
arguments.output.write_text(derive(arguments.nltk_data), encoding="utf-8")
