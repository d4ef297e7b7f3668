"""The peers of the tokenizers: analysers.py jieba|kiwipiepy|stems < TEXT writes the tokens of each line."""

import sys
from collections.abc import Iterable, Iterator

# Kiwi cuts a noun into its prefix, parts and suffix, so its stem is all of them.
STEM_TAGS = ("NN", "NP", "NR", "XP", "XR", "XSN", "SL", "SH", "SN")


def jieba_words(lines: Iterable[str]) -> Iterator[list[str]]:
    import jieba

    return map(jieba.lcut, lines)


def kiwi_morphemes(lines: Iterable[str]) -> Iterator[list[str]]:
    from kiwipiepy import Kiwi

    for tokens in Kiwi(num_workers=2).tokenize(lines):
        yield [token.form for token in tokens]


def kiwi_stems(words: Iterable[str]) -> Iterator[list[str]]:
    from kiwipiepy import Kiwi

    for tokens in Kiwi(num_workers=2).tokenize(words):
        stem = tokens[0].form
        for token in tokens[1:]:
            if not token.tag.startswith(STEM_TAGS):
                break
            stem += token.form
        yield [stem]


if __name__ == "__main__":
    analyse = {"jieba": jieba_words, "kiwipiepy": kiwi_morphemes, "stems": kiwi_stems}[sys.argv[1]]
    for tokens in analyse(line.rstrip("\n") for line in sys.stdin):
        print(*tokens)
