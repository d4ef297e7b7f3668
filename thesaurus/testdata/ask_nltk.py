"""Print what NLTK says of pairs of words, as JSON: ask_nltk.py DICT SCRATCH WORD..."""

import json
import shutil
import sys
import warnings
from itertools import pairwise
from pathlib import Path

import nltk
from nltk.corpus.reader.wordnet import WordNetCorpusReader

source, scratch, *words = sys.argv[1:]
for pattern in ("data.*", "index.*", "*.exc"):
    for file in Path(source).glob(pattern):
        shutil.copy(file, scratch)
Path(scratch, "lexnames").write_text("".join(f"{i} file{i} 1\n" for i in range(45)))  # Debian leaves it out
nltk.data.path.append(scratch)
warnings.simplefilter("ignore")
WordNetCorpusReader.map_wn = lambda *_: None  # it would want another copy of WordNet
wordnet = WordNetCorpusReader(scratch, None)


def describe(sense):
    return {
        "Words": sense.lemma_names(),
        "Antonyms": sorted(other.name() for lemma in sense.lemmas() for other in lemma.antonyms()),
        "Hyponyms": sorted(other.name() for other in sense.hyponyms()),
        "Chains": sorted(" ".join(s.lemma_names()[0] for s in reversed(path)) for path in sense.hypernym_paths()),
    }


senses = [list(dict.fromkeys(wordnet.synsets(word))) for word in words]
pairs = [(a, b) for these, those in pairwise(senses) for a in these for b in those]
similarities = [{"path": a.path_similarity(b), "wup": a.wup_similarity(b)} for a, b in pairs]
print(json.dumps({"Senses": [[describe(s) for s in some] for some in senses], "Similarities": similarities}))
