// Package machine keeps a run within the memory that it may use.
package machine

import (
	"errors"
	"fmt"
	"io"
	"math"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/dustin/go-humanize"
)

// Memory returns the bytes that this process can use: GOMEMLIMIT, or if that is
// more, nine tenths of what the machine, the container and ulimit allow.
func Memory() uint64 {
	least := addressSpace()
	for _, source := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if limit, err := source(); err == nil && limit > 0 {
			least = min(least, limit)
		}
	}
	return min(least/10*9, uint64(min(math.MaxInt, debug.SetMemoryLimit(-1))))
}

// Budget returns the bytes that work on so many cores takes by default, before it spills to disk.
func Budget(cores int) int64 {
	const perCore = 128 << 20
	return min(int64(Memory()/4), int64(cores)*perCore)
}

// confined is set once the program has handed its memory over to this package.
var confined atomic.Bool

// Confine has the runtime collect garbage rather than outgrow [Memory], and lets
// [Need] and [Release] force collections. It is for a program to call, not a
// library, whose host's garbage collector is none of its business.
func Confine() {
	debug.SetMemoryLimit(int64(Memory()))
	confined.Store(true)
}

// ErrMemory is wrapped by the errors of a [Use], in the middle of their sentence.
var ErrMemory = errors.New("of memory")

// negligibleBytes is the size below which a step is not worth a check or a collection.
const negligibleBytes = 8 << 20

// Use is something that takes memory, in the words of its refusal.
type Use struct {
	What, Remedy string
	// Done, if set, returns the share that has grown so far, from which a refusal estimates the whole.
	Done func() float64

	checked uint64 // the size at which Grown last looked
}

// Need refuses a step that will take so many bytes, unless they fit beside those in use.
func (u *Use) Need(bytes uint64) error {
	if bytes < negligibleBytes {
		return nil
	}
	have := Memory()
	if bytes+used() <= have {
		return nil
	}
	need := bytes + usedWithoutGarbage()
	if need <= have {
		return nil
	}
	qualifier := "at least"
	if u.Done != nil {
		if done := u.Done(); done > 0 && done < 1 {
			qualifier = "about"
			need += uint64(float64(u.checked+bytes) * (1/done - 1))
		}
	}
	return fmt.Errorf("%s needs %s %s %w, and there are %s; %s", u.What, qualifier, humanize.IBytes(need), ErrMemory, humanize.IBytes(have), u.Remedy)
}

// Need is [Use.Need] for a single step.
func Need(bytes uint64, what, remedy string) error {
	return (&Use{What: what, Remedy: remedy}).Need(bytes)
}

// Fits is [Need] for a step that the caller can do without.
func Fits(bytes uint64) bool { return new(Use).Need(bytes) == nil }

// Grown is [Use.Need] for something that has grown to size bytes, and will take
// as many again to move or to finish. It is cheap, since it looks only now and then.
func (u *Use) Grown(size uint64) error {
	if size < u.checked+max(negligibleBytes, u.checked/8) {
		return nil
	}
	u.checked = size
	return u.Need(size + size/4)
}

// Reader returns r for a caller that keeps all that it reads, in a buffer that doubles.
func (u *Use) Reader(r io.Reader) io.Reader { return &reader{r: r, use: u} }

type reader struct {
	r    io.Reader
	use  *Use
	read uint64
}

func (r *reader) Read(p []byte) (int, error) {
	n, err := r.r.Read(p[:min(len(p), negligibleBytes)])
	r.read += uint64(n)
	if err != nil {
		return n, err
	}
	return n, r.use.Grown(2 * r.read)
}

// mapped returns the bytes that the runtime has mapped, and those of them that hold nothing.
func mapped() (all, free uint64) {
	s := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}, {Name: "/memory/classes/heap/free:bytes"}}
	metrics.Read(s)
	return s[0].Value.Uint64(), s[1].Value.Uint64() + s[2].Value.Uint64()
}

// used returns the bytes in use, garbage included.
func used() uint64 {
	all, free := mapped()
	return all - free
}

// usedWithoutGarbage is exact in a confined program, which collects first.
// Elsewhere it goes by what the runtime's own last collection found alive.
func usedWithoutGarbage() uint64 {
	if confined.Load() {
		debug.FreeOSMemory()
		return used()
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	return live[0].Value.Uint64()
}

// Release returns garbage to the system before a step that will take about so
// many bytes, so that the two do not add up. It does nothing without [Confine].
func Release(bytes uint64) {
	if confined.Load() && bytes >= 4*negligibleBytes {
		debug.FreeOSMemory()
	}
}
