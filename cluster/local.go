package cluster

import (
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/wordloom/wordloom/internal/parallel"
)

// Local is the plainest scheduler, for tests: it runs the tasks in this process, and
// gives the same results as any other. Its addresses are file:// and a path.
type Local struct {
	workers  sync.Pool
	pieces   sync.Map // of []byte
	datasets sync.Map // of [][][]byte
}

// NewLocal returns a scheduler of some jobs.
func NewLocal(jobs []Handler) *Local {
	return &Local{workers: sync.Pool{New: func() any { return &Worker{Jobs: jobs} }}}
}

// Run implements [Scheduler].
func (l *Local) Run(ctx context.Context, stage Stage, receive func([]byte) error) error {
	var mu sync.Mutex
	output := make([][][]byte, stage.Outputs)
	l.datasets.Store(stage.ID, output)
	emit := func(partition int, record []byte) error {
		mu.Lock()
		defer mu.Unlock()
		if partition == Driver {
			return receive(record)
		}
		output[partition] = append(output[partition], record)
		return nil
	}
	return parallel.Try(0, stage.Tasks, func(_, task int) error {
		host := &localHost{Local: l, emit: emit}
		if input, ok := l.datasets.Load(stage.Input); ok {
			host.records = input.([][][]byte)[stage.First+task]
		}
		w := l.workers.Get().(*Worker)
		defer l.workers.Put(w)
		return w.Serve(ctx, stage.Orders, task, host)
	})
}

// Put implements [Scheduler].
func (l *Local) Put(_ context.Context, id ID, piece []byte) error {
	l.pieces.Store(id, join(piece))
	return nil
}

// Drop implements [Scheduler].
func (l *Local) Drop(ids ...ID) {
	for _, id := range ids {
		l.pieces.Delete(id)
		l.datasets.Delete(id)
	}
}

const localScheme = "file://"

// List implements [Scheduler].
func (l *Local) List(_ context.Context, address string) (files []File, err error) {
	root := strings.TrimPrefix(address, localScheme)
	err = filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			within := strings.TrimPrefix(filepath.ToSlash(path[len(root):]), "/")
			files = append(files, File{localScheme + path, within, info.Size()})
		}
		return err
	})
	return files, err
}

// ReadAt implements [Scheduler].
func (l *Local) ReadAt(_ context.Context, address string, p []byte, offset int64) error {
	file, err := os.Open(strings.TrimPrefix(address, localScheme))
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = file.ReadAt(p, offset)
	return err
}

type localHost struct {
	*Local
	records [][]byte
	emit    func(partition int, record []byte) error
}

func (h *localHost) Next() ([]byte, error) {
	if len(h.records) == 0 {
		return nil, io.EOF
	}
	record := h.records[0]
	h.records = h.records[1:]
	return record, nil
}

func (h *localHost) Emit(partition int, pieces ...[]byte) error {
	return h.emit(partition, join(pieces...))
}

func (h *localHost) Piece(id ID) ([]byte, error) {
	piece, ok := h.pieces.Load(id)
	if !ok {
		return nil, fs.ErrNotExist
	}
	return piece.([]byte), nil
}

func join(pieces ...[]byte) []byte {
	size := 0
	for _, piece := range pieces {
		size += len(piece)
	}
	joined := Aligned(size)[:0]
	for _, piece := range pieces {
		joined = append(joined, piece...)
	}
	return joined
}
