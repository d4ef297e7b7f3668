package embedding

import (
	"bytes"
	"cmp"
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
	"sync/atomic"
	"time"

	"github.com/edsrzf/mmap-go"

	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/tensors"
	"github.com/wordloom/wordloom/text/vocab"
)

// The layout of a .wl file is in docs/formats.md.
const (
	formatName = "wordloom"
	// FormatVersion is the version of the files that this release writes.
	FormatVersion = 1

	// A file up to this size is verified whole when it is opened. Of a larger
	// one, a query verifies what it reads.
	smallFile = 16 << 20

	keepMapped = "give a .wl file of float32 that is not compressed, which is not read whole"
)

var (
	// ErrDamaged is returned for a model file that is cut short or corrupt.
	ErrDamaged = errors.New("the model is damaged")

	// ErrChanged is returned by a model whose mapped file has been overwritten.
	ErrChanged = errors.New("the file was overwritten while it was open; open it again, and replace models by renaming")
)

// file is the memory that a model was parsed from.
type file struct {
	name   string
	parsed *tensors.File
	// mapping and opened are nil if the file was read into memory.
	mapping mmap.MMap
	opened  fs.FileInfo

	checked     atomic.Int64 // when changed last looked, since started
	overwritten atomic.Bool
}

var started = time.Now()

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
		if err := machine.Need(uint64(info.Size()), path, "raise the limit, or shrink it with convert --precision float32"); err != nil {
			return nil, err
		}
		return read(f, path)
	}
	m, err := (&file{name: path, mapping: mapping, opened: info}).parse(mapping)
	if err != nil {
		_ = mapping.Unmap()
		return nil, err
	}
	runtime.AddCleanup(m, func(f *file) { _ = f.unmap() }, m.file)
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
	if version, _ := strconv.Atoi(meta["version"]); meta["format"] == formatName && version > FormatVersion {
		return nil, f.named(fmt.Errorf("the model has format version %d, and this wordloom reads up to %d; upgrade wordloom",
			version, FormatVersion))
	}
	if meta["format"] != formatName && !bytes.Contains(data[:min(len(data), 512)], []byte(`"`+formatName+`"`)) {
		return nil, f.named(errors.New("this is not a wordloom model, or its start is damaged"))
	}
	if err == nil && len(data) <= smallFile {
		err = f.parsed.VerifyAll()
	}
	var d Data
	if err == nil {
		d, err = decode(f.parsed)
	}
	if err == nil {
		m, err = newModel(d, f)
	}
	return m, f.damaged(err)
}

func decode(f *tensors.File) (Data, error) {
	d := Data{Vocab: &vocab.Vocabulary{}, Arrays: maps.Clone(f.Tensors)}
	if shape := f.Tensors["vectors"].Shape; len(shape) == 2 {
		d.Dim = shape[1]
	}
	var err error
	if _, dense := d.Arrays["vectors"]; dense {
		if d.Vectors, d.Precision, err = restoreVectors(f, d.Arrays, "vectors"); err == nil {
			d.Subwords, err = restoreSubwords(f, d.Arrays)
		}
	} else {
		d.Sparse = &Sparse{}
		err = errors.Join(tensors.Take(d.Arrays, "sparse.starts", &d.Sparse.Starts),
			tensors.Take(d.Arrays, "sparse.columns", &d.Sparse.Columns), tensors.Take(d.Arrays, "sparse.values", &d.Sparse.Values))
		d.Dim, d.Sparse.Width = d.Sparse.Rows(), d.Sparse.Rows()
	}
	err = errors.Join(err,
		d.Vocab.Restore(d.Arrays, "words", f.Verify),
		json.Unmarshal([]byte(f.Metadata["tokenizer"]), &d.Tokenizer),
		d.Tokenizer.Restore(d.Arrays, f.Verify),
		json.Unmarshal([]byte(f.Metadata["training"]), &d.Training),
	)
	return d, err
}

// Save writes the model to a .wl file, atomically.
func (m *Model) Save(ctx context.Context, path string) error {
	return fileio.WriteFile(ctx, path, m.Write)
}

// Write writes the model as a .wl file.
func (m *Model) Write(w io.Writer) error {
	return m.View(func(d *Data) error {
		tokenizer, err := json.Marshal(d.Tokenizer)
		if err != nil {
			return err
		}
		training, err := json.Marshal(d.Training)
		if err != nil {
			return err
		}
		metadata, arrays := map[string]string{
			"format": formatName, "version": strconv.Itoa(FormatVersion), "tokenizer": string(tokenizer), "training": string(training),
		}, map[string]Array{}
		if s := d.Sparse; s != nil {
			arrays = map[string]Array{"sparse.starts": ArrayOf(s.Starts), "sparse.columns": ArrayOf(s.Columns), "sparse.values": ArrayOf(s.Values)}
		} else if err := cmp.Or(d.Precision.store(arrays, "vectors", d.Vectors, d.Dim), d.Subwords.store(metadata, arrays, d.Dim, d.Precision)); err != nil {
			return err
		}
		d.Vocab.Store(arrays, "words")
		d.Tokenizer.Store(arrays)
		for name, array := range d.Arrays {
			if _, taken := arrays[name]; taken {
				return fmt.Errorf("the array name %q is reserved", name)
			}
			arrays[name] = array
		}
		return tensors.Write(w, metadata, arrays)
	})
}

// verify checks a part of the file. A model made in memory has a nil file.
func (f *file) verify(part []byte) error {
	if f == nil {
		return nil
	}
	return f.damaged(f.parsed.Verify(part))
}

func (f *file) verifyAll() error {
	if f == nil {
		return nil
	}
	return f.damaged(f.parsed.VerifyAll())
}

func (f *file) damaged(err error) error {
	if err == nil || f == nil {
		return err
	}
	if errors.Is(err, machine.ErrMemory) {
		return f.named(err)
	}
	return f.named(fmt.Errorf("%w: %w; restore it from a copy or train it again", ErrDamaged, err))
}

func (f *file) named(err error) error {
	if f.name == "" {
		return err
	}
	return fmt.Errorf("%s: %w", f.name, err)
}

// recoverFault, when deferred, turns what a change to the mapped file can
// cause into an error: a memory fault, or an index that no longer fits.
func (f *file) recoverFault(err *error) {
	p := recover()
	if p == nil {
		return
	}
	if _, fault := p.(interface{ Addr() uintptr }); !fault && !f.changed(0) {
		panic(p)
	}
	*err = f.named(ErrChanged)
}

// changed reports whether the mapped file has been written to since it was
// opened. It trusts an answer that is younger than stale.
func (f *file) changed(stale time.Duration) bool {
	if f.opened == nil || f.overwritten.Load() {
		return f.opened != nil
	}
	if now := time.Since(started); now-time.Duration(f.checked.Load()) >= stale {
		f.checked.Store(int64(now))
		info, err := os.Stat(f.name)
		if err == nil && os.SameFile(info, f.opened) && (info.Size() != f.opened.Size() || !info.ModTime().Equal(f.opened.ModTime())) {
			f.overwritten.Store(true)
		}
	}
	return f.overwritten.Load()
}

func (f *file) unmap() error {
	if f.mapping == nil {
		return nil
	}
	return f.mapping.Unmap()
}
