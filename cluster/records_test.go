package cluster

import (
	"bytes"
	"slices"
	"testing"
)

func TestLostAndRepeatedRecordsAreNoticed(t *testing.T) {
	record := func(task, number int, content string) []byte { return append(head(task, number), content...) }
	a, b, c := record(0, 0, "a"), record(0, 300, "b"), record(1, 0, "c")
	if got, err := inOrder([][]byte{c, b, a}, 3); err != nil || string(bytes.Join(got, nil)) != "abc" {
		t.Errorf("got %q, %v", got, err)
	}
	for _, records := range [][][]byte{{a, c}, {a, a, c}, {a, b, c, c}, {a, b, c[:3]}} {
		if _, err := inOrder(records, 3); err == nil {
			t.Errorf("%q passed", records)
		}
	}
}

func TestReportsCountOnce(t *testing.T) {
	record := bytes.Join(report(1, []uint32{2, 0, 5}, []byte("done")), nil)
	reported, records := make([]bool, 2), []int{1, 1, 1}
	task, result, err := readReport(record, reported, records)
	if err != nil || task != 1 || string(result) != "done" || !slices.Equal(records, []int{3, 1, 6}) {
		t.Errorf("got task %d, %q, %v, %v", task, result, records, err)
	}
	if _, _, err := readReport(record, reported, records); err == nil {
		t.Error("a report counted twice")
	}
	for cut := range len(record) - len("done") {
		if _, _, err := readReport(record[:cut], make([]bool, 2), records); err == nil {
			t.Errorf("%d bytes of a report passed", cut)
		}
	}
}
