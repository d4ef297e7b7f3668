package cluster

import (
	"bytes"
	"slices"
	"testing"

	"github.com/wordloom/wordloom/internal/testenv"
)

func TestALostOrRepeatedRecordIsNoticed(t *testing.T) {
	var out [2]bytes.Buffer
	for task := range out {
		s := newSender(&out[task], task, 1)
		_ = s.send(0, []byte("map "), []byte{'0' + byte(task)})
		_ = s.end()
	}
	first, second := out[0].Bytes(), out[1].Bytes()
	if records, err := receive(bytes.NewReader(slices.Concat(second, first)), 2); err != nil || string(slices.Concat(records...)) != "map 0map 1" {
		t.Errorf("got %q, %v", records, err)
	}
	for cut := range first {
		for _, stream := range [][]byte{slices.Concat(second, first[:cut]), slices.Concat(second, first, first[:cut+1])} {
			if _, err := receive(bytes.NewReader(stream), 2); err == nil {
				t.Errorf("a stream of %d bytes was accepted", len(stream))
			}
		}
	}
}

func FuzzFrames(f *testing.F) {
	var out bytes.Buffer
	s := newSender(&out, 0, 1)
	_, _ = s.send(0, []byte("record")), s.end()
	f.Add(out.Bytes())
	f.Fuzz(func(t *testing.T, stream []byte) {
		defer testenv.Frugal(t)()
		if records, _ := receive(bytes.NewReader(stream), 1); len(slices.Concat(records...)) > len(stream) {
			t.Fatalf("got %q", records)
		}
	})
}
