package format

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/wordloom/wordloom/internal/tensors"
)

const (
	exportRemedy = "export its words and vectors as word2vec text, CSV or Parquet"
	pickleFault  = "a Python pickle, as gensim's .model and .kv files are, and only Python can open it; export it there with " +
		`gensim.utils.SaveLoad.load(path).wv.save_word2vec_format("vectors.bin", binary=True), without .wv for KeyedVectors`
)

// foreignFiles are those that people take for vector files, by how they start.
var foreignFiles = []struct {
	starts []string
	fault  string
}{
	{[]string{"\x80\x02", "\x80\x03", "\x80\x04", "\x80\x05", "ccopy_reg\n", "(dp0\n"}, pickleFault},
	{[]string{"\x89HDF\r\n"}, "an HDF5 file, as Keras and h5py write; " + exportRemedy},
	{[]string{"GGUF\x01\x00", "GGUF\x02\x00", "GGUF\x03\x00"}, "a neural network in GGUF format; run it on your words, and write their vectors as CSV or Parquet"},
	{[]string{"SQLite format 3\x00"}, "an SQLite database, as a .magnitude file is; " + exportRemedy},
	{[]string{"FiFu\x00"}, "a finalfusion file; convert it to word2vec's format with finalfusion's tools"},
	{[]string{"ARROW1\x00"}, "an Arrow or Feather file; write it as Parquet"},
	{[]string{"X\n\x00\x00\x00", "RDX2\n", "RDX3\n"}, "an R data file; save the matrix with write.csv"},
	{[]string{"MATLAB 5.0 MAT", "MATLAB 7.3 MAT"}, "a MATLAB file; " + exportRemedy},
	{[]string{"\xd0\xcf\x11\xe0"}, "an Office document; save the vectors as CSV"},
	{[]string{"7z\xbc\xaf\x27\x1c", "Rar!\x1a\x07"}, "a 7z or RAR archive; unpack it and give the vector file inside"},
	{[]string{"<!DOCTYPE html", "<!doctype html", "<html>\n", "<html lang"}, "a web page, as a failed download leaves; download the file itself"},
	{[]string{"version https://git-lfs"}, "a Git LFS pointer, not the file itself; run git lfs pull"},
}

// refuse names a sound file of a kind that is not read.
func refuse(head []byte) error {
	starts := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	for _, kind := range foreignFiles {
		if slices.ContainsFunc(kind.starts, starts) && !looksLikeOurs(head) {
			return errors.New("this is " + kind.fault)
		}
	}
	switch {
	case isONNX(head):
		return errors.New("this is a neural network in ONNX format; run it on your words, and write their vectors as CSV or Parquet")
	case !tensors.Sniff(head):
		return nil
	case bytes.Contains(head[:min(len(head), 4096)], []byte(`"wordloom-checkpoint"`)):
		return errors.New("this is a checkpoint, not a model; finish its training with `resume`")
	case !looksLikeOurs(head) && len(head) > 64:
		return errors.New("this is a safetensors file of another tool, and has no words; for a model2vec model name its folder, and else " + exportRemedy)
	}
	return nil
}

// looksLikeOurs knows a .wl file by either of two names in its header, so that
// one with a damaged header is not taken for another tool's.
func looksLikeOurs(head []byte) bool {
	header := head[:min(len(head), 4096)]
	return tensors.Sniff(head) && (bytes.Contains(header, []byte(`"wordloom`)) || bytes.Contains(header, []byte(`"tokenizer":"`)))
}

// isONNX looks for a protocol buffer whose first field is a small version number,
// and whose second is the producer's name or the graph.
func isONNX(head []byte) bool {
	const versionTag, producerTag, graphTag = 0x08, 0x12, 0x3a
	return len(head) > 3 && head[0] == versionTag && head[1] < 32 && (head[2] == producerTag || head[2] == graphTag)
}

// foreignBundles are the folders and archives that are not read, by a file that they hold.
var foreignBundles = []struct{ holds, fault string }{
	{"data.pkl", "a PyTorch file, and only Python can open it; " + exportRemedy},
	{"[Content_Types].xml", "an Office document; save the vectors as CSV"},
	{"model.weights.h5", "a Keras model; " + exportRemedy},
	{"saved_model.pb", "a TensorFlow model; " + exportRemedy},
	{"key2row", "the vocabulary of a spaCy pipeline; " + exportRemedy},
	{"model.safetensors", "a neural network in Hugging Face's layout; run it on your words, and write their vectors as CSV or Parquet"},
}

// refuseBundle is [refuse] for the names in a folder or an archive.
func refuseBundle(names []string) error {
	for _, kind := range foreignBundles {
		if slices.ContainsFunc(names, func(name string) bool { return strings.HasSuffix("/"+name, "/"+kind.holds) }) {
			return errors.New("this is " + kind.fault)
		}
	}
	if len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return !strings.HasSuffix(name, ".npy") }) {
		return errors.New("this holds only NumPy arrays, as an .npz file does; save the matrix as NAME.npy and its words, one a line, as NAME.words.txt")
	}
	return nil
}
