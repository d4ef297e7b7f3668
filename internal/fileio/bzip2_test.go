package fileio

import (
	"bytes"
	"compress/bzip2"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/wordloom/wordloom/internal/testenv"
)

// packBzip2 compresses text in blocks of 100 kB.
func packBzip2(t *testing.T, text string) []byte {
	return []byte(testenv.Run(t, "bzip2", "-1", "-c", testenv.WriteFile(t, t.TempDir(), "text", text)))
}

func numberedLines(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintln(&text, i*i)
	}
	return text.String()
}

func TestBzip2OfManyBlocksAndStreams(t *testing.T) {
	text := numberedLines(100_000)
	long, empty := packBzip2(t, text), packBzip2(t, "")
	file := bytes.Join([][]byte{empty, long, empty, packBzip2(t, "x"), long, empty}, nil)
	r, _, err := Decompress(iotest.HalfReader(bytes.NewReader(file)))
	testenv.Check(t, err)
	if got, err := io.ReadAll(r); string(got) != text+"x"+text || err != nil {
		t.Errorf("got %d bytes, %v", len(got), err)
	}
}

func TestBzip2DamageIsAnError(t *testing.T) {
	file := packBzip2(t, numberedLines(25_000))
	second := findMark(file, 10) / 8
	damaged := [][]byte{file[:second], file[:second+8], file[:len(file)-1], append(bytes.Clone(file), "BZh9"...), append(bytes.Clone(file), 0)}
	places := []int{second + 2, len(file) - 8, len(file) - 2}
	random := rand.New(rand.NewPCG(1, 2))
	for range 10 {
		places = append(places, 10+random.IntN(len(file)-11))
	}
	for _, at := range places {
		flipped := bytes.Clone(file)
		flipped[at] ^= 0x10
		damaged = append(damaged, flipped)
	}
	for i, archive := range damaged {
		if _, err := unpack(archive); err == nil || !strings.Contains(err.Error(), "cut short or damaged") {
			t.Errorf("case %d: got %v", i, err)
		}
	}
}

// A block lists the bytes that it uses, in 16 bits for each 16 values, so a text
// of the right bytes puts a mark in the block.
func TestBzip2WithAMarkWithinABlock(t *testing.T) {
	for _, mark := range []uint64{blockMark, trailerMark} {
		var text []byte
		for value := range markBits {
			if mark>>(markBits-1-value)&1 == 1 {
				text = append(text, byte(value))
			}
		}
		file := packBzip2(t, string(text))
		if at := findMark(file, 10) / 8; at > 24 {
			t.Fatalf("the second mark is only at byte %d", at)
		}
		if got, err := unpack(file); got != string(text) || err != nil {
			t.Errorf("got %q, %v", got, err)
		}
	}
}

func TestBzip2LeftUnreadLeavesNoGoroutine(t *testing.T) {
	file := packBzip2(t, numberedLines(100_000))
	before := runtime.NumGoroutine()
	r, _, err := Decompress(bytes.NewReader(file))
	testenv.Check(t, err)
	testenv.Must(io.CopyN(io.Discard, r, 300_000))(t)
	for start := time.Now(); runtime.NumGoroutine() > before; time.Sleep(time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatal("goroutines are left")
		}
	}
}

func FuzzBzip2(f *testing.F) {
	f.Add(testenv.Must(os.ReadFile("testdata/numbers.bz2"))(f))
	f.Fuzz(func(t *testing.T, file []byte) {
		want, err := io.ReadAll(bzip2.NewReader(bytes.NewReader(file)))
		got, gotErr := unpack(file)
		if err == nil && (gotErr != nil || got != string(want)) {
			t.Fatalf("got %d bytes, %v; want %d", len(got), gotErr, len(want))
		}
	})
}
