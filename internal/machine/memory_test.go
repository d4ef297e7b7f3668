package machine

import (
	"errors"
	"io"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
)

func TestWhatIsInUseCountsAndGarbageDoesNot(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(200 << 20))
	Confine()
	defer confined.Store(false)
	held := make([]byte, 120<<20)
	if err := Need(100<<20, "the job", "do less"); !errors.Is(err, ErrMemory) || !strings.HasSuffix(err.Error(), "MiB of memory, and there are 200 MiB; do less") {
		t.Errorf("got %v", err)
	}
	runtime.KeepAlive(held)
	if err := Need(100<<20, "the job", "do less"); err != nil {
		t.Error(err)
	}
}

func TestALibraryRefusesWithoutForcingACollection(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(200 << 20))
	held := make([]byte, 120<<20)
	runtime.GC()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	Release(1 << 30)
	tooMuch, little := Need(100<<20, "the job", "do less"), Need(20<<20, "the job", "do less")
	runtime.ReadMemStats(&after)
	runtime.KeepAlive(held)
	if !errors.Is(tooMuch, ErrMemory) || little != nil || after.NumForcedGC != before.NumForcedGC {
		t.Errorf("got %v and %v, with %d forced collections", tooMuch, little, after.NumForcedGC-before.NumForcedGC)
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestEndlessInputIsRefused(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(100 << 20))
	runtime.GC() // of the other tests' memory
	use := &Use{What: "the list", Done: func() float64 { return 0.001 }}
	if kept, err := io.ReadAll(use.Reader(endless{})); len(kept) > 50<<20 || !strings.Contains(err.Error(), "GiB of memory") {
		t.Errorf("read %d bytes, and then %v", len(kept), err)
	}
}
