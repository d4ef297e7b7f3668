package embedding

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/wordloom/wordloom/index"

	"github.com/edsrzf/mmap-go"

	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/tensors"
	"github.com/wordloom/wordloom/text/vocab"
)

// The layout of a .wl file is in docs/formats.md.
const (
	formatName = "wordloom"
	// formatVersion is the version of the files that this release writes.
	formatVersion = 1

	// A file up to this size is verified whole when it is opened. Of a larger
	// one, a query verifies what it reads.
	smallFile = 16 << 20

	keepMapped = "give a .wl file of float32 that is not compressed, which is not read whole"
)

// Open maps a .wl file into memory, in a time that hardly depends on its size.
// To open other tools' files too, use package format.
func Open(path string) (*Model, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, fileio.Cause(err))
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	mapping, err := mmap.Map(f, mmap.RDONLY, 0)
	if err != nil { // an empty file, a pipe, a file system that cannot map, or too few addresses
		if err := machine.Need(uint64(info.Size()), path, "raise the limit, or shrink it with convert `precision=float32`"); err != nil {
			return nil, err
		}
		return read(f, path)
	}
	mapped := &file{name: path, mapping: mapping, opened: info, openedAt: time.Now(), modTime: info.ModTime()}
	m, err := mapped.parse(mapping)
	if err != nil {
		_ = mapping.Unmap()
		return nil, err
	}
	runtime.AddCleanup(m, func(f *file) { _ = f.unmap() }, mapped)
	return m, nil
}

// OpenFS reads a .wl file from a file system, such as an embed.FS.
func OpenFS(fsys fs.FS, name string) (*Model, error) {
	f, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return read(f, name)
}

// Read reads a .wl file into memory.
func Read(r io.Reader) (*Model, error) { return read(r, "") }

func read(r io.Reader, name string) (*Model, error) {
	f := &file{name: name}
	data, err := io.ReadAll((&machine.Use{What: "reading the model", Remedy: keepMapped}).Reader(r))
	if err != nil {
		return nil, f.named(fileio.Cause(err))
	}
	return f.parse(data)
}

func (f *file) parse(data []byte) (m *Model, err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer f.recoverFault(&err)
	f.parsed, err = tensors.Parse(data)
	meta := f.parsed.Metadata
	if version, _ := strconv.Atoi(meta["version"]); meta["format"] == formatName && version > formatVersion {
		return nil, f.named(fmt.Errorf("the model has format version %d, and this wordloom reads up to %d; upgrade wordloom",
			version, formatVersion))
	}
	if meta["format"] != formatName && !bytes.Contains(data[:min(len(data), 512)], []byte(`"`+formatName+`"`)) {
		return nil, f.named(errors.New("this is not a wordloom model, or its start is damaged"))
	}
	if err == nil && len(data) <= smallFile {
		err = f.parsed.VerifyAll()
	}
	if err != nil {
		return nil, f.damaged(err)
	}
	approximation, err := takeApproximation(f.parsed)
	if err != nil {
		return nil, f.damaged(err)
	}
	d, words, ngrams, err := decode(f.parsed)
	if err != nil {
		return nil, f.damaged(err)
	}
	if m, err = assemble(d, words, ngrams, f); err == nil {
		m.approximation = approximation
	}
	return m, err
}

// decode returns the content of a file, and the stores of its words' and n-grams' vectors.
func decode(f *tensors.File) (d Data, words, ngrams index.Store, err error) {
	arrays := maps.Clone(f.Tensors) // each part takes its own out
	if _, dense := arrays["vectors"]; dense {
		words, d.Precision, err = takeStore(arrays, "vectors")
	} else {
		words, err = takeSparse(arrays)
	}
	if _, has := f.Metadata["subwords"]; has && err == nil {
		d.Subwords, ngrams, err = takeSubwords(f, arrays, d.Precision)
	}
	d.Dim, d.Vectors, d.Sparse = words.Dim, words.Float32, words.Sparse
	d.Vocab = &vocab.Vocabulary{}
	err = errors.Join(err,
		d.Vocab.Restore(arrays, "words", f.Verify),
		json.Unmarshal([]byte(f.Metadata["tokenizer"]), &d.Tokenizer),
		d.Tokenizer.Restore(arrays, f.Verify),
		json.Unmarshal([]byte(f.Metadata["training"]), &d.Training),
		takeItems(f, arrays, &d),
	)
	d.Arrays = map[string]Array{}
	for name, array := range arrays {
		d.Arrays[name] = Array(array)
	}
	return d, words, ngrams, err
}

// Save writes the model to a .wl file, atomically.
func (m *Model) Save(ctx context.Context, path string) error {
	return fileio.WriteFile(ctx, path, m.Write)
}

// Write writes the model as a .wl file.
func (m *Model) Write(w io.Writer) error {
	return m.ViewIndex(func(d *Data, _ *index.Index) error {
		metadata, err := metadataOf(d, m.approximation)
		if err != nil {
			return err
		}
		arrays, err := m.arrays()
		if err != nil {
			return err
		}
		return tensors.Write(w, metadata, arrays)
	})
}

func metadataOf(d *Data, approximation *index.Approximation) (map[string]string, error) {
	values := map[string]any{"tokenizer": d.Tokenizer, "training": d.Training}
	if approximation != nil {
		values[approximateKey] = approximation.Tuning
	}
	if d.Subwords != nil {
		values["subwords"] = d.Subwords.Scheme
	}
	if d.Labels != nil {
		values["labels"] = d.Labels.Columns
	}
	if d.NextItem != nil {
		values["next_window"] = d.NextItem.Window
	}
	metadata := map[string]string{"format": formatName, "version": strconv.Itoa(formatVersion)}
	for name, value := range values {
		text, err := json.Marshal(value)
		if err != nil {
			return nil, err
		}
		metadata[name] = string(text)
	}
	return metadata, nil
}

// arrays returns all arrays of the model's file.
func (m *Model) arrays() (map[string]tensors.Tensor, error) {
	d := &m.data
	arrays := map[string]tensors.Tensor{}
	if m.Sparse() {
		putSparse(arrays, m.store.Sparse)
	} else if err := m.store.put(arrays, "vectors", d.Precision); err != nil {
		return nil, err
	}
	if d.Subwords != nil {
		if err := d.Subwords.put(arrays, m.encoder.ngrams, d.Precision); err != nil {
			return nil, err
		}
	}
	putApproximation(arrays, m.approximation)
	m.keys.Store(arrays, "words")
	d.Tokenizer.Store(arrays)
	putItems(arrays, d)
	for name, array := range d.Arrays {
		if _, taken := arrays[name]; taken {
			return nil, fmt.Errorf("the array name %q is reserved", name)
		}
		arrays[name] = tensors.Tensor(array)
	}
	return arrays, nil
}
