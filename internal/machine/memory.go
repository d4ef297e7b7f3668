// Package machine keeps a run within the memory that it may use.
package machine

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime/debug"
	"runtime/metrics"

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

// Confine has the runtime collect garbage rather than outgrow [Memory]. It is for a program to call, not a library.
func Confine() { debug.SetMemoryLimit(int64(Memory())) }

// ErrMemory is wrapped by the errors of a [Use].
var ErrMemory = errors.New("of memory")

// small is the size below which a step is not worth a check or a collection.
const small = 8 << 20

// Use is something that takes memory, in the words of its refusal.
type Use struct {
	What, Remedy string
	// Done, if set, returns the share that has grown so far, from which a refusal estimates the whole.
	Done func() float64

	checked uint64
}

// Need refuses a step that will take so many bytes, unless they fit beside those in use.
func (u *Use) Need(bytes uint64) error {
	if bytes < small {
		return nil
	}
	have := Memory()
	if bytes+used() > have {
		debug.FreeOSMemory()
	}
	need, how := bytes+used(), "at least"
	if need <= have {
		return nil
	}
	if u.Done != nil {
		if done := u.Done(); done > 0 && done < 1 {
			need, how = need+uint64(float64(u.checked+bytes)*(1/done-1)), "about"
		}
	}
	return fmt.Errorf("%s needs %s %s %w, and there are %s; %s", u.What, how, humanize.IBytes(need), ErrMemory, humanize.IBytes(have), u.Remedy)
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
	if size < u.checked+max(small, u.checked/8) {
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
	n, err := r.r.Read(p[:min(len(p), small)])
	r.read += uint64(n)
	return n, cmp.Or(err, r.use.Grown(2*r.read))
}

// mapped returns the bytes that the runtime has mapped, and those of them that hold nothing.
func mapped() (all, free uint64) {
	s := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}, {Name: "/memory/classes/heap/free:bytes"}}
	metrics.Read(s)
	return s[0].Value.Uint64(), s[1].Value.Uint64() + s[2].Value.Uint64()
}

func used() uint64 {
	all, free := mapped()
	return all - free
}

// Release returns garbage to the system before a step that will take about so
// many bytes, so that the two do not add up.
func Release(bytes uint64) {
	if bytes >= 4*small {
		debug.FreeOSMemory()
	}
}
