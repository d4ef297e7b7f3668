// Package format reads and writes other tools' vector files.
//
// [Open] tells them apart by content, whether plain, compressed or in an archive.
// [Save] goes by the extension. docs/formats.md lists the formats.
package format

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Format is a kind of vector file.
type Format string

// The formats, which are all read and written.
const (
	Wordloom Format = "wordloom"
	// Binary is word2vec's binary format.
	Binary Format = "word2vec-binary"
	// Text is word2vec's text format, which is also fastText's .vec.
	Text Format = "word2vec-text"
	// GloVe is Text without its header.
	GloVe Format = "glove"
	// FastText is fastText's .bin, which holds character n-grams too.
	FastText Format = "fasttext"
	// NumPy is a .npy matrix, with the words in a second file.
	NumPy   Format = "npy"
	Parquet Format = "parquet"
	// Projector is the two TSV files of TensorFlow's Embedding Projector.
	Projector Format = "projector"
	// MatrixMarket is for sparse models, with the words in a second file.
	MatrixMarket Format = "mtx"
)

// PGVector is only written: a key and a vector on each row, as PostgreSQL's COPY reads them.
const PGVector Format = "pgvector"

// Tables of vectors are only read.
const (
	delimited Format = "csv"
	jsonRows  Format = "json"
)

var writable = []Format{Wordloom, Binary, Text, GloVe, FastText, NumPy, Parquet, Projector, MatrixMarket, PGVector}

var extensions = map[string]Format{
	".wl": Wordloom, ".bin": Binary, ".vec": Text, ".txt": Text, ".npy": NumPy, ".parquet": Parquet, ".mtx": MatrixMarket,
}

// Choose returns the named format, or without a name the one that the path's
// extension stands for.
func Choose(path string, name Format) (Format, error) {
	if name == "" {
		if f, ok := extensions[strings.ToLower(filepath.Ext(path))]; ok {
			return f, nil
		}
		return "", fmt.Errorf("the extension of %s names no format; use .wl, .bin, .vec, .txt, .npy, .parquet or .mtx", path)
	}
	name = Format(strings.ToLower(string(name)))
	if f, ok := extensions["."+string(name)]; ok {
		return f, nil
	}
	if !slices.Contains(writable, name) {
		return "", fmt.Errorf("there is no format %q; choose from %s", name, writable)
	}
	return name, nil
}
